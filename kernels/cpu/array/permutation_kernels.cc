#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/array/layered_copy.h"
#include "framework/ops/block_copy.h"
#include "kernels/cpu/array/family.h"
#include "kernels/cpu/block_copier.h"

namespace runnel {

namespace {

absl::Status CopyLayers(KernelContext& c) {
  const auto& plan = c.plan<CopyPlan>();
  if (plan.clears_output) Clear(c.output(0));
  for (const BlockCopy& copy : plan.copies)
    CopyBlock(copy, &c.input(copy.input), c.output(0), c.workers());
  return absl::OkStatus();
}

template <typename T>
absl::Status InvertPermutation(KernelContext& c) {
  const std::span<const T> x = c.input(0).flat<T>();
  const std::span<T> inverse = c.output(0).flat<T>();
  std::ranges::fill(inverse, -1);
  for (int64_t i = 0; i < std::ssize(x); ++i) {
    if (x[i] < 0 || x[i] >= std::ssize(x))
      return InvalidArgument("x[%d] = %d is not in [0, %d)", i, x[i], x.size());
    if (inverse[x[i]] != -1) return InvalidArgument("%d appears twice in the permutation", x[i]);
    inverse[x[i]] = static_cast<T>(i);
  }
  return absl::OkStatus();
}

template <typename T>
absl::Status UnravelIndex(KernelContext& c) {
  const std::span<const T> indices = c.input(0).flat<T>(), dims = c.input(1).flat<T>();
  T size = 1;
  for (const T dim : dims) {
    if (dim <= 0 || size > std::numeric_limits<T>::max() / dim)
      return InvalidArgument("dims %s must be positive, and their product must fit %v",
                             FormatInts(c.input(1).ToInts()), kDataTypeOf<T>);
    size *= dim;
  }
  if (const T largest = std::ranges::max(indices); largest >= size)
    return InvalidArgument("index %d is out of bounds for %d elements", largest, size);
  T* out = c.output(0).data<T>();
  for (const T dim : dims) {
    for (const T index : indices) *out++ = index % size / (size / dim);
    size /= dim;
  }
  return absl::OkStatus();
}

template <typename T>
absl::Status DataFormatDimMap(KernelContext& c) {
  const auto& destinations = c.plan<Ints>();
  T* out = c.output(0).data<T>();
  for (const T given : c.input(0).flat<T>()) {
    ASSIGN_OR_RETURN(const int axis, NormalizeAxis(given, static_cast<int>(destinations.size())));
    *out++ = static_cast<T>(destinations[axis]);
  }
  return absl::OkStatus();
}

template <typename T>
void RegisterForIndexType(KernelRegistry& kernels) {
  kernels.Add("InvertPermutation", InvertPermutation<T>, Outputs::kAllocated, {kDataTypeOf<T>});
  kernels.Add("UnravelIndex", UnravelIndex<T>, Outputs::kAllocated, {kDataTypeOf<T>});
  kernels.Add("DataFormatDimMap", DataFormatDimMap<T>, Outputs::kAllocated, {kDataTypeOf<T>});
}

}  // namespace

void RegisterPermutationKernels(KernelRegistry& kernels) {
  for (const std::string_view op : kLayeredCopyOps) kernels.Add(op, CopyLayers);
  RegisterForIndexType<int32_t>(kernels);
  RegisterForIndexType<int64_t>(kernels);
}

}  // namespace runnel
