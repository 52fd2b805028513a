#include "kernels/cpu/segment_kernels.h"

#include <algorithm>
#include <vector>

#include "framework/errors.h"
#include "framework/ops/indexing_ops.h"
#include "kernels/cpu/native_types.h"
#include "kernels/cpu/simd/binary_loops.h"

namespace runnel {
namespace {

// Adds each row of `data` to the row of `out` that its id names. A negative id drops the row.
void SumRows(const Tensor& data, const Tensor& ids, Tensor& out) {
  Clear(out);
  const BinaryLoop add = FindBinaryLoop("Add", data.dtype());
  const int64_t width = out.shape().ElementsFrom(1);
  const size_t row_bytes = width * ElementSize(data.dtype());
  for (int64_t row = 0; row < ids.size() && width > 0; ++row) {
    const int64_t id = ids.IntAt(row);
    if (id < 0) continue;
    char* sum = out.data<char>() + id * row_bytes;
    add.run({sum}, {data.data<char>() + row * row_bytes}, sum, 1, width);
  }
}

absl::Status SegmentSum(KernelContext& c) {
  ASSIGN_OR_RETURN(const int64_t segments, CountSortedSegments(c.input(1)));
  RETURN_IF_ERROR(c.AllocateOutput(0, c.output_shape(0).WithDim(0, segments)));
  SumRows(c.input(0), c.input(1), c.output(0));
  return absl::OkStatus();
}

absl::Status UnsortedSegmentSum(KernelContext& c) {
  const Tensor& ids = c.input(1);
  const int64_t segments = c.output(0).dim(0);
  for (int64_t i = 0; i < ids.size() && c.input(0).size() > 0; ++i) {
    if (ids.IntAt(i) >= segments)
      return InvalidArgument("segment_ids[%d] = %d is not in [0, %d)", i, ids.IntAt(i), segments);
  }
  SumRows(c.input(0), ids, c.output(0));
  return absl::OkStatus();
}

absl::Status DynamicPartition(KernelContext& c) {
  const std::span<const int32_t> parts = c.input(1).flat<int32_t>();
  std::vector<int64_t> rows(c.num_outputs());
  for (const int32_t part : parts) {
    if (part < 0 || part >= c.num_outputs())
      return InvalidArgument("partition %d is not in [0, %d)", part, c.num_outputs());
    ++rows[part];
  }
  for (int i = 0; i < c.num_outputs(); ++i)
    RETURN_IF_ERROR(c.AllocateOutput(i, c.output_shape(i).WithDim(0, std::exchange(rows[i], 0))));
  const int64_t width = c.output_shape(0).ElementsFrom(1);
  for (int64_t row = 0; row < std::ssize(parts); ++row)
    CopyElements(c.input(0), row * width, c.output(parts[row]), rows[parts[row]]++ * width, width);
  return absl::OkStatus();
}

absl::Status DynamicStitch(KernelContext& c) {
  const int parts = c.num_inputs() / 2;
  int64_t rows = 0;
  for (int part = 0; part < parts; ++part) {
    for (const int32_t index : c.input(part).flat<int32_t>()) {
      if (index < 0) return InvalidArgument("indices[%d] holds the negative index %d", part, index);
      rows = std::max(rows, int64_t{index} + 1);
    }
  }
  RETURN_IF_ERROR(c.AllocateOutput(0, c.output_shape(0).WithDim(0, rows)));
  Clear(c.output(0));
  const int64_t width = c.output_shape(0).ElementsFrom(1);
  for (int part = 0; part < parts; ++part) {
    int64_t row = 0;
    for (const int32_t index : c.input(part).flat<int32_t>())
      CopyElements(c.input(parts + part), row++ * width, c.output(0), index * width, width);
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterSegmentKernels(KernelRegistry& kernels) {
  kernels.Add("SegmentSum", SegmentSum, Outputs::kSetByKernel, kNativeTypes);
  kernels.Add("UnsortedSegmentSum", UnsortedSegmentSum, Outputs::kAllocated,
              kNativeTypes | TypeSet{DataType::kInt16});
  kernels.Add("DynamicPartition", DynamicPartition, Outputs::kSetByKernel);
  kernels.Add("DynamicStitch", DynamicStitch, Outputs::kSetByKernel);
  kernels.Add("ParallelDynamicStitch", DynamicStitch, Outputs::kSetByKernel);
}

}  // namespace runnel
