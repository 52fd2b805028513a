#ifndef RUNNEL_COMPILER_JIT_RACE_H_
#define RUNNEL_COMPILER_JIT_RACE_H_

#include <chrono>
#include <cstdint>
#include <vector>

namespace runnel::jit {

// The ways to run a call, from the most preferred.
enum class Way : uint8_t { kDevice, kNative, kExecutor };

// Finds the fastest way to run a call, by timing a few calls of each in turns.
class Race {
 public:
  using Duration = std::chrono::steady_clock::duration;

  // A way loses to a later one only if it is over `allowance` times as slow. The executor is spared
  // its turns if `executor_time`, that of a recent call, is far behind.
  Race(const std::vector<Way>& ways, double allowance, Duration executor_time);

  bool is_over() const { return runners_.size() == 1; }
  // The way for the next call, which in the end is the winner.
  Way next() const { return runners_[turn_].way; }
  void Record(Duration time);

 private:
  struct Runner {
    Way way;
    Duration best;
  };

  void KeepWithin(double factor);

  std::vector<Runner> runners_;
  double allowance_;
  size_t turn_ = 0;
  int calls_ = 0, rounds_ = 0;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_RACE_H_
