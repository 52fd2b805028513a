#include "compiler/jit/race.h"

#include <algorithm>

namespace runnel::jit {
namespace {

// The first calls of a turn warm the caches, or record a GPU's graph.
constexpr int kCallsEachTurn = 4, kRounds = 3;
constexpr Race::Duration kUntimed = std::chrono::hours(1);

}  // namespace

Race::Race(const std::vector<Way>& ways, double allowance, Duration executor_time)
    : allowance_(allowance) {
  for (const Way way : ways)
    runners_.push_back(
        {way, way == Way::kExecutor && executor_time > Duration() ? executor_time : kUntimed});
}

void Race::KeepWithin(double factor) {
  const Duration best = std::ranges::min(runners_, {}, &Runner::best).best;
  std::erase_if(runners_, [&](const Runner& runner) { return runner.best > best * factor; });
}

void Race::Record(Duration time) {
  runners_[turn_].best = std::min(runners_[turn_].best, time);
  if (++calls_ % kCallsEachTurn != 0) return;
  // Until now the executor's time is the one that it came with.
  const Runner& last = runners_.back();
  if (rounds_ == 0 && turn_ + 2 == runners_.size() && last.best != kUntimed &&
      last.best > 8 * std::ranges::min(runners_, {}, &Runner::best).best)
    runners_.pop_back();
  if (++turn_ < runners_.size()) return;
  turn_ = 0;
  KeepWithin(++rounds_ < kRounds ? 3 * allowance_ : allowance_);
  if (rounds_ == kRounds) runners_.resize(1);
}

}  // namespace runnel::jit
