#ifndef RUNNEL_KERNELS_GPU_WALKS_H_
#define RUNNEL_KERNELS_GPU_WALKS_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "framework/tensor/shape.h"
#include "kernels/gpu/functors/walk.h"

namespace runnel::gpu {

// Covers a block of any rank with walks. Calls `launch(walk, starts, first, count)`, where `starts`
// are the operands' offsets and `first` is the flat position. One call is nearly always enough.
template <size_t kOperands, typename Launcher>
void ForEachWalk(const Ints& dims, const std::array<const Ints*, kOperands>& strides,
                 Launcher launch) {
  const size_t outer = dims.size() - std::min<size_t>(dims.size(), kMaxWalkAxes);
  Walk<kOperands> walk;
  int64_t count = 1, walks = 1;
  for (size_t axis = 0; axis < outer; ++axis) walks *= dims[axis];
  for (size_t axis = outer; axis < dims.size(); ++axis, ++walk.rank) {
    count *= walk.dims[walk.rank] = dims[axis];
    for (size_t i = 0; i < kOperands; ++i) walk.strides[i][walk.rank] = (*strides[i])[axis];
  }
  for (int64_t index = 0; index < walks; ++index) {
    std::array<int64_t, kOperands> starts = {};
    int64_t rest = index;
    for (size_t axis = outer; axis-- > 0; rest /= dims[axis]) {
      for (size_t i = 0; i < kOperands; ++i) starts[i] += rest % dims[axis] * (*strides[i])[axis];
    }
    launch(walk, starts, index * count, count);
  }
}

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_WALKS_H_
