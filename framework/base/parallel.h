#ifndef RUNNEL_FRAMEWORK_BASE_PARALLEL_H_
#define RUNNEL_FRAMEWORK_BASE_PARALLEL_H_

#include <cstdint>

#include "absl/functional/function_ref.h"

namespace runnel {

// Workers is the interface through which a kernel uses threads. This base class runs everything on
// the calling thread, and the session's thread pool overrides it.
class Workers {
 public:
  virtual ~Workers() = default;

  // Returns how many threads may take part, counting the caller.
  virtual int size() const { return 1; }

  // Calls `task(index, worker)` for each index in [0, count), and returns when all are done.
  // Calls that overlap in time have different `worker`s in [0, size()), for indexing scratch.
  // Neighbouring indices tend to go to one thread, and to the same one each time.
  virtual void Run(int64_t count, absl::FunctionRef<void(int64_t, int)> task);
};

// Work that takes less time than this does not repay handing it to another core and fetching the
// results back.
inline constexpr double kMinParallelNanoseconds = 6000;

void ParallelForRanges(Workers& workers, int64_t count, double nanoseconds,
                       absl::FunctionRef<void(int64_t, int64_t)> body);

// Calls `body(begin, end)` on ranges that cover [0, count), in parallel if the estimate warrants.
template <typename Body>
void ParallelFor(Workers& workers, int64_t count, double nanoseconds_each, Body&& body) {
  const double nanoseconds = static_cast<double>(count) * nanoseconds_each;
  if (nanoseconds >= kMinParallelNanoseconds) {
    ParallelForRanges(workers, count, nanoseconds, body);
  } else if (count > 0) {
    body(int64_t{0}, count);
  }
}

// Runs the tasks as Workers::Run does, but on the calling thread alone if their total time is too
// short to repay threads.
void ParallelTasks(Workers& workers, int64_t count, double nanoseconds,
                   absl::FunctionRef<void(int64_t, int)> task);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_BASE_PARALLEL_H_
