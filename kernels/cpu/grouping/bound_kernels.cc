#include <algorithm>
#include <cmath>

#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/family.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/native_types.h"

namespace runnel {

namespace {

template <bool kUpper>
absl::Status Bound(KernelContext& c) {
  const Tensor &sorted = c.input(0), &values = c.input(1);
  const int64_t length = sorted.dim(1);
  Ints positions(values.size());
  VisitType<float, double, int32_t, int64_t, uint64_t>(sorted.dtype(), [&]<typename T>() {
    ParallelFor(c.workers(), values.size(), 5 + 3 * std::log2(length + 1),
                [&](int64_t begin, int64_t end) {
                  for (int64_t i = begin; i < end; ++i) {
                    const T* row = sorted.data<T>() + i / values.dim(1) * length;
                    const T value = values.data<T>()[i];
                    positions[i] = (kUpper ? std::upper_bound(row, row + length, value)
                                           : std::lower_bound(row, row + length, value)) -
                                   row;
                  }
                });
  });
  return OutputInts(c, 0, positions, values.shape());
}

// Integers are compared as floats, like the boundaries.
absl::Status Bucketize(KernelContext& c) {
  const std::span<const float> boundaries = c.attr("boundaries").reals();
  VisitNativeType(c.input(0).dtype(), [&]<typename T>() {
    std::ranges::transform(c.input(0).flat<T>(), c.output(0).data<int32_t>(), [&](T value) {
      const auto above = std::upper_bound(boundaries.begin(), boundaries.end(), value);
      return static_cast<int32_t>(above - boundaries.begin());
    });
  });
  return absl::OkStatus();
}

}  // namespace

void RegisterBoundKernels(KernelRegistry& kernels) {
  constexpr TypeSet kTypes = kNativeTypes | TypeSet{DataType::kUint64};
  kernels.Add("LowerBound", Bound<false>, Outputs::kSetByKernel, kTypes);
  kernels.Add("UpperBound", Bound<true>, Outputs::kSetByKernel, kTypes);
  kernels.Add("Bucketize", Bucketize, Outputs::kAllocated, kNativeTypes);
}

}  // namespace runnel
