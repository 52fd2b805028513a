#include <algorithm>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/core_kernels.h"

namespace runnel {
namespace {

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

void RegisterPartitionKernels(KernelRegistry& kernels) {
  kernels.Add("DynamicPartition", DynamicPartition, Outputs::kSetByKernel);
  kernels.Add("DynamicStitch", DynamicStitch, Outputs::kSetByKernel);
  kernels.Add("ParallelDynamicStitch", DynamicStitch, Outputs::kSetByKernel);
}

}  // namespace runnel
