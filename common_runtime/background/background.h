#ifndef RUNNEL_COMMON_RUNTIME_BACKGROUND_BACKGROUND_H_
#define RUNNEL_COMMON_RUNTIME_BACKGROUND_BACKGROUND_H_

#include <functional>

namespace runnel {

// Calls `step` until it returns false, on the one thread that compiles and tries GPUs for the
// process, which lasts while there are jobs. The steps of several jobs take turns, and each is
// guarded by RunGuarded. The child of a fork drops the jobs, and so does a process that cannot
// start the thread.
void RunInBackground(std::function<bool()> step);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_BACKGROUND_BACKGROUND_H_
