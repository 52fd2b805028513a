#ifndef RUNNEL_KERNELS_CPU_BROADCASTING_H_
#define RUNNEL_KERNELS_CPU_BROADCASTING_H_

#include <algorithm>
#include <array>
#include <cstdint>

#include "absl/status/status.h"
#include "framework/base/parallel.h"
#include "framework/ops/broadcast_plan.h"
#include "framework/tensor/tensor.h"
#include "kernels/cpu/simd/binary_loops.h"

namespace runnel {

// Covers the plan's result with blocks of whole rows, or of parts of one row, in parallel if that
// pays. Calls `block(operands, first, rows, count)`, where `first` is the block's flat position.
template <size_t kOperands, typename Block>
void ForEachBroadcastBlock(const BroadcastPlan& plan,
                           const std::array<const Tensor*, kOperands>& tensors, double nanoseconds,
                           Workers& workers, Block block) {
  const size_t rank = plan.dims.size();
  const int64_t width = plan.dims.back(), height = rank > 1 ? plan.dims[rank - 2] : 1;
  ParallelFor(workers, plan.size, nanoseconds, [&](int64_t first, int64_t end) {
    while (first < end) {
      const int64_t column = first == 0 ? 0 : first % width,
                    count = std::min(width - column, end - first);
      const int64_t rows = count < width || rank == 1
                               ? 1
                               : std::min(height - first / width % height, (end - first) / width);
      std::array<RowOperand, kOperands> operands;
      for (size_t i = 0; i < kOperands; ++i) {
        const int64_t offset = first == 0
                                   ? 0
                                   : plan.OffsetOf(static_cast<int>(i), first) *
                                         static_cast<int64_t>(ElementSize(tensors[i]->dtype()));
        operands[i] = {tensors[i]->template data<char>() + offset, plan.strides[i].back(),
                       rank > 1 ? plan.strides[i][rank - 2] : 0};
      }
      block(operands, first, rows, count);
      first += rows * count;
    }
  });
}

// `out` has the plan's size, and may be `x` or `y` if that has too.
absl::Status RunBinary(const BinaryLoop& loop, const BroadcastPlan& plan, const Tensor& x,
                       const Tensor& y, Tensor& out, Workers& workers);

// For tensors of one shape.
absl::Status RunBinary(const BinaryLoop& loop, const Tensor& x, const Tensor& y, Tensor& out,
                       Workers& workers);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_BROADCASTING_H_
