#include "compiler/jit/pool_choice.h"

#include <algorithm>

namespace runnel::jit {
namespace {

// The first trial waits until the race against the executor is over.
constexpr int64_t kFirstCalls = 32, kCallsBetweenTrials = 1024;
// A trial needs several calls, because the first moves the data between caches.
constexpr int kTrialCalls = 4;
// The pool's trial lasts at least this long, because its threads may have to wake.
constexpr std::chrono::microseconds kLeastPoolTrial{500};
// A call is not tried without the pool if it could then take longer than this.
constexpr std::chrono::milliseconds kLongestCallAlone{2};

}  // namespace

PoolChoice::PoolChoice(int workers)
    : workers_(workers), untimed_calls_(workers == 1 ? INT64_MAX : kFirstCalls) {}

void PoolChoice::Settle(bool prefers_pool, int64_t calls) {
  prefers_pool_ = prefers_pool;
  untimed_calls_ = calls;
  is_pools_trial_ = true;
  pooled_ = alone_ = {};
}

void PoolChoice::Record(Duration time, int64_t forks) {
  if (forks == 0) return Settle(true, kCallsBetweenTrials);
  Trial& trial = is_pools_trial_ ? pooled_ : alone_;
  trial.spent += time;
  trial.best_per_fork = std::min(trial.best_per_fork, time / forks);
  if (++trial.calls < kTrialCalls) return;
  if (is_pools_trial_) {
    if (pooled_.best_per_fork * forks * workers_ > kLongestCallAlone)
      return Settle(true, kCallsBetweenTrials);
    is_pools_trial_ = trial.spent < kLeastPoolTrial;
    return;
  }
  // The more a trial costs, the rarer it is.
  const int64_t gain = alone_.best_per_fork / std::max(pooled_.best_per_fork, Duration(1));
  Settle(gain >= 1, kCallsBetweenTrials * std::clamp<int64_t>(gain, 1, workers_));
}

}  // namespace runnel::jit
