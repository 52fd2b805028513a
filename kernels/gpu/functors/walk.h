#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_WALK_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_WALK_H_

#include <cstdint>

#include "kernels/math/elementwise.h"

namespace runnel::gpu {

inline constexpr int kMaxWalkAxes = 5;

// Steps through several strided operands at once.
template <int kOperands>
struct Walk {
  struct Offsets {
    int64_t of[kOperands];
  };

  RUNNEL_ELEMENTWISE Offsets At(int64_t index) const {
    Offsets offsets = {};
    for (int64_t axis = rank - 1; axis >= 0; --axis) {
      const int64_t rest = axis == 0 ? 0 : index / dims[axis], at = index - rest * dims[axis];
      for (int i = 0; i < kOperands; ++i) offsets.of[i] += at * strides[i][axis];
      index = rest;
    }
    return offsets;
  }

  int64_t rank = 0;
  int64_t dims[kMaxWalkAxes] = {};
  int64_t strides[kOperands][kMaxWalkAxes] = {};
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_WALK_H_
