#include "compiler/jit/race.h"

#include <algorithm>

namespace runnel::jit {
namespace {

// The first calls of a turn warm the caches, or record a GPU's graph.
constexpr int kCallsEachTurn = 4, kRounds = 3;
// Compiled code loses only if it is slower by more than the noise in the best of a few calls.
constexpr double kAllowance = 1.03;
constexpr Race::Duration kUntimed = std::chrono::hours(1);

}  // namespace

Race::Race(Duration executor_time)
    : best_compiled_(kUntimed),
      best_executor_(executor_time > Duration() ? executor_time : kUntimed) {}

void Race::Record(Duration time) {
  Duration& best = next_ == Way::kCompiled ? best_compiled_ : best_executor_;
  best = std::min(best, time);
  if (++calls_ % kCallsEachTurn != 0) return;
  if (next_ == Way::kCompiled) {
    // In the first round, the executor's time is the one that the constructor was given.
    is_over_ = rounds_ == 0 && best_executor_ != kUntimed && best_executor_ > 8 * best_compiled_;
    if (!is_over_) next_ = Way::kExecutor;
    return;
  }
  const double gap = ++rounds_ < kRounds ? 3 * kAllowance : kAllowance;
  const bool code_has_lost = best_compiled_ > gap * best_executor_;
  is_over_ = rounds_ == kRounds || code_has_lost || best_executor_ > gap * best_compiled_;
  next_ = code_has_lost ? Way::kExecutor : Way::kCompiled;
}

}  // namespace runnel::jit
