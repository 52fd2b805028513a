#ifndef RUNNEL_COMPILER_JIT_RACE_H_
#define RUNNEL_COMPILER_JIT_RACE_H_

#include <chrono>
#include <cstdint>

namespace runnel::jit {

enum class Way : uint8_t { kCompiled, kExecutor };

// Chooses between compiled code and the executor for calls that all do the same work, by timing a
// few calls of each in turns.
class Race {
 public:
  using Duration = std::chrono::steady_clock::duration;

  // `executor_time` is that of a recent call. If the compiled code is far faster, the executor is
  // not timed again.
  explicit Race(Duration executor_time);

  // Ends the race in favour of the compiled code.
  void Concede() { is_over_ = true; }

  bool is_over() const { return is_over_; }
  // Returns the way to run the next call, which is the winner once the race is over.
  Way next() const { return next_; }
  void Record(Duration time);

 private:
  Duration best_compiled_, best_executor_;
  Way next_ = Way::kCompiled;
  bool is_over_ = false;
  int calls_ = 0, rounds_ = 0;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_RACE_H_
