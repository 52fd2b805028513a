#ifndef RUNNEL_COMPILER_JIT_PAIRED_RACE_H_
#define RUNNEL_COMPILER_JIT_PAIRED_RACE_H_

#include <chrono>
#include <vector>

namespace runnel::jit {

// Chooses between compiled code and the executor where calls differ in their work, so that a Race
// could not compare one call with the next. A few calls run both ways instead. The data may change
// later, so the race is run again whenever that costs a small part of the time since the last.
class PairedRace {
 public:
  using Duration = std::chrono::steady_clock::duration;

  // Code that has won in another process gets this much time before its first race here.
  static constexpr std::chrono::seconds kTrust{10};

  explicit PairedRace(bool has_won_before = false)
      : until_rematch_(has_won_before ? kTrust : Duration()) {}

  // Whether the next call must run both ways, and report the two times to RecordPair.
  bool needs_pair() const { return until_rematch_ <= Duration(); }
  bool prefers_compiled() const { return prefers_compiled_; }

  void RecordPair(Duration compiled, Duration executor);
  // Counts the time of calls that have run the preferred way.
  void Spend(Duration time) { until_rematch_ -= time; }

 private:
  void Decide(bool prefers_compiled);

  bool prefers_compiled_ = true;
  int patience_ = 0;  // The time between two races, as a multiple of the cost of one.
  // These are the present race's ratios of compiled time to executor time.
  std::vector<double> ratios_;
  Duration cost_{}, until_rematch_;
};

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_PAIRED_RACE_H_
