#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_GUARD_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_GUARD_H_

#include <cstdint>

#include "kernels/gpu/functors/fault.h"

namespace runnel::gpu {

// Decides whether a branch, or a loop's next iteration, runs. After a failure or a fault the flag
// may be garbage, and a loop that trusted it might never end.
struct GuardTest {
  RUNNEL_ELEMENTWISE bool operator()() const {
    return *flag && *has_failed == 0 && faults->code == FaultRecord::kNone &&
           *static_cast<const volatile int64_t*>(stop_flag) == 0;
  }

  const bool* flag;
  const int64_t* has_failed;
  const FaultRecord* faults;
  const int64_t* stop_flag;  // In the host's memory.
};

// Leaves the test's outcome where the host can fetch it, for a queue that runs no Guard itself.
struct StoreGuardTest {
  RUNNEL_ELEMENTWISE void operator()(int64_t /*item*/) const { *outcome = test() ? 1 : 0; }

  GuardTest test;
  int64_t* outcome;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_GUARD_H_
