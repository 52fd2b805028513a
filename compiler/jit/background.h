#ifndef RUNNEL_COMPILER_JIT_BACKGROUND_H_
#define RUNNEL_COMPILER_JIT_BACKGROUND_H_

#include <functional>
#include <memory>

namespace runnel::jit {

// Runs `job` on the one thread that compiles for the process, which lasts while there are jobs. The
// result expires when the job has ended, or has been dropped: by the child of a fork, at exit, or
// for want of a thread. A fork and the process's exit both wait for a job that has begun.
std::weak_ptr<void> RunInBackground(std::function<void()> job);

}  // namespace runnel::jit

#endif  // RUNNEL_COMPILER_JIT_BACKGROUND_H_
