#ifndef RUNNEL_COMPILER_JIT_POOL_CHOICE_H_
#define RUNNEL_COMPILER_JIT_POOL_CHOICE_H_

#include <chrono>
#include <cstdint>

namespace runnel::jit {

// Decides whether short calls use the pool, by timing both ways now and then. No estimate can
// tell: a hand-over takes four times as long between cores that share no cache, and a virtual
// machine's cores move.
class PoolChoice {
 public:
  using Duration = std::chrono::steady_clock::duration;

  struct Turn {
    bool uses_pool;
    bool is_timed;  // A timed call that succeeds must be followed by Record.
  };

  // With one worker there is nothing to decide.
  explicit PoolChoice(int workers = 1);

  Turn Next() {
    if (untimed_calls_ == 0) return {is_pools_trial_, true};
    --untimed_calls_;
    return {prefers_pool_, false};
  }
  // `forks` is how often the call divided work. Times are compared per fork, since a loop's trip
  // count may vary.
  void Record(Duration time, int64_t forks);

 private:
  struct Trial {
    int calls = 0;
    Duration spent = {};
    Duration best_per_fork = Duration::max();
  };

  void Settle(bool prefers_pool, int64_t calls);

  int workers_;
  int64_t untimed_calls_;
  bool prefers_pool_ = true, is_pools_trial_ = true;
  Trial pooled_, alone_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_POOL_CHOICE_H_
