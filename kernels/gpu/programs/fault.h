#ifndef RUNNEL_KERNELS_GPU_PROGRAMS_FAULT_H_
#define RUNNEL_KERNELS_GPU_PROGRAMS_FAULT_H_

#include <cstdint>
#include <limits>

#include "kernels/gpu/programs/intrinsics.h"

namespace runnel::gpu {

// How a program rejects an element of its input. The record keeps the least code, which is that of
// the first such element of the first such program, so the message is the one that the CPU gives.
struct Fault {
  static constexpr int64_t kNone = std::numeric_limits<int64_t>::max();
  static constexpr int kPositionBits = 47;

  RUNNEL_ELEMENTWISE void Report(int64_t position) const {
    AtomicApply<binary::Minimum>(record, site << kPositionBits | position);
  }

  int64_t* record = nullptr;
  int64_t site = 0;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_PROGRAMS_FAULT_H_
