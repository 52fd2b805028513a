#ifndef RUNNEL_COMMON_RUNTIME_BACKGROUND_BACKGROUND_H_
#define RUNNEL_COMMON_RUNTIME_BACKGROUND_BACKGROUND_H_

#include <functional>

namespace runnel {

// Calls `step` until it returns false, on the process's one background thread, which compiles and
// tries GPUs and lasts while there are jobs. The steps of several jobs take turns, and each runs
// inside RunGuarded. The child of a fork drops the jobs, and so does a process that cannot start
// the thread.
void RunInBackground(std::function<bool()> step);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_BACKGROUND_BACKGROUND_H_
