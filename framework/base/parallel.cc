#include "framework/base/parallel.h"

#include <algorithm>

namespace runnel {

void Workers::Run(int64_t count, absl::FunctionRef<void(int64_t, int)> task) {
  for (int64_t index = 0; index < count; ++index) task(index, 0);
}

void ParallelForRanges(Workers& workers, int64_t count, double nanoseconds,
                       absl::FunctionRef<void(int64_t, int64_t)> body) {
  // Several ranges for each thread let the others take over from a thread that starts late, but
  // each range must hold enough work to repay claiming it.
  const auto affordable =
      static_cast<int64_t>(std::min(2 * nanoseconds / kMinParallelNanoseconds, 1e6));
  int64_t ranges = std::min({count, affordable, int64_t{4} * workers.size()});
  if (ranges > workers.size()) ranges -= ranges % workers.size();
  if (ranges < 2 || workers.size() == 1) return body(0, count);
  const auto start = [&](int64_t range) {
    return range * (count / ranges) + std::min(range, count % ranges);
  };
  workers.Run(ranges, [&](int64_t range, int /*worker*/) { body(start(range), start(range + 1)); });
}

void ParallelTasks(Workers& workers, int64_t count, double nanoseconds,
                   absl::FunctionRef<void(int64_t, int)> task) {
  if (nanoseconds >= kMinParallelNanoseconds) return workers.Run(count, task);
  workers.Workers::Run(count, task);
}

}  // namespace runnel
