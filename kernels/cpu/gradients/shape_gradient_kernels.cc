#include <algorithm>
#include <array>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/graph/shape_context.h"
#include "kernels/cpu/gradients/family.h"

namespace runnel {

namespace {

void SetInts(const Ints& values, Tensor& tensor) {
  VisitType<int32_t, int64_t>(tensor.dtype(),
                              [&]<typename T>() { std::ranges::copy(values, tensor.data<T>()); });
}

absl::Status BroadcastGradientArgs(KernelContext& c) {
  for (const int i : {0, 1}) SetInts(c.plan<std::array<Ints, 2>>()[i], c.output(i));
  return absl::OkStatus();
}

absl::Status ConcatOffset(KernelContext& c) {
  const Ints first = c.input(1).ToInts();
  ASSIGN_OR_RETURN(const int axis,
                   NormalizeAxis(c.input(0).IntAt(0), static_cast<int>(first.size())));
  Ints offset(first.size(), 0);
  for (int i = 0; i < c.num_outputs(); ++i) {
    SetInts(offset, c.output(i));
    Ints shape = c.input(i + 1).ToInts();
    offset[axis] += std::exchange(shape[axis], first[axis]);
    if (shape != first) {
      return InvalidArgument("shapes %s and %s differ outside axis %d", FormatInts(first),
                             FormatInts(c.input(i + 1).ToInts()), axis);
    }
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterShapeGradientKernels(KernelRegistry& kernels) {
  kernels.Add("BroadcastGradientArgs", BroadcastGradientArgs);
  kernels.Add("ConcatOffset", ConcatOffset);
}

}  // namespace runnel
