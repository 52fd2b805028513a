#include <algorithm>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/axis_plan.h"
#include "framework/ops/indexing_ops.h"
#include "kernels/cpu/core_kernels.h"
#include "kernels/cpu/native_types.h"
#include "kernels/math/complex.h"

namespace runnel {
namespace {

absl::Status ZerosLike(KernelContext& c) {
  Clear(c.output(0));
  return absl::OkStatus();
}

absl::Status OnesLike(KernelContext& c) {
  VisitType<float, double, int32_t, int64_t, uint64_t, bool, Complex64, Complex128>(
      c.output_dtype(0), [&]<typename T>() { std::ranges::fill(c.output(0).flat<T>(), T(1)); });
  return absl::OkStatus();
}

absl::Status Range(KernelContext& c) {
  VisitNativeType(c.output_dtype(0), [&]<typename T>() {
    const T start = c.input(0).scalar<T>(), delta = c.input(2).scalar<T>();
    for (int64_t i = 0; i < c.output(0).size(); ++i)
      c.output(0).data<T>()[i] = i == 0 ? start : start + static_cast<T>(i) * delta;
  });
  return absl::OkStatus();
}

absl::Status OneHot(KernelContext& c) {
  const auto [outer, depth, inner] = c.plan<AxisPlan>();
  Tensor& out = c.output(0);
  FillElements(c.input(3), out, 0, out.size());
  for (int64_t i = 0; i < outer * inner; ++i) {
    const int64_t index = c.input(0).IntAt(i);
    if (index >= 0 && index < depth)
      CopyElements(c.input(2), 0, out, (i / inner * depth + index) * inner + i % inner, 1);
  }
  return absl::OkStatus();
}

absl::Status MatrixBandPart(KernelContext& c) {
  const Tensor& input = c.input(0);
  const int64_t rows = input.dim(input.rank() - 2), columns = input.shape().back();
  const int64_t lower = c.input(1).IntAt(0), upper = c.input(2).IntAt(0);
  Clear(c.output(0));
  for (int64_t start = 0, i = 0; start < input.size(); start += columns, ++i) {
    const int64_t row = i % rows;
    const int64_t first = lower < 0 ? 0 : std::clamp<int64_t>(row - lower, 0, columns);
    const int64_t last = upper < 0 ? columns : std::min(row + upper + 1, columns);
    CopyElements(input, start + first, c.output(0), start + first, last - first);
  }
  return absl::OkStatus();
}

absl::Status ReverseSequence(KernelContext& c) {
  const auto [batch_axis, sequence_axis] = c.plan<ReverseSequencePlan>();
  const Tensor& input = c.input(0);
  const Ints lengths = c.input(1).ToInts(), strides = input.shape().Strides();
  for (const int64_t length : lengths) {
    if (length < 0 || length > input.dim(sequence_axis)) {
      return InvalidArgument("sequence length %d does not fit axis %d of %v", length, sequence_axis,
                             input.shape());
    }
  }
  const int64_t run = strides[std::max(batch_axis, sequence_axis)];
  for (int64_t first = 0; first < input.size(); first += run) {
    const int64_t length = lengths[first / strides[batch_axis] % input.dim(batch_axis)];
    const int64_t at = first / strides[sequence_axis] % input.dim(sequence_axis);
    CopyElements(input,
                 at < length ? first + (length - 1 - 2 * at) * strides[sequence_axis] : first,
                 c.output(0), first, run);
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterPatternKernels(KernelRegistry& kernels) {
  kernels.Add("ZerosLike", ZerosLike, Outputs::kMayOverwrite,
              kPlainTypes | TypeSet{DataType::kString});
  kernels.Add("OnesLike", OnesLike, Outputs::kMayOverwrite,
              kNativeTypes | kComplexTypes | TypeSet{DataType::kUint64, DataType::kBool});
  kernels.Add("Range", Range, Outputs::kAllocated, kNativeTypes);
  kernels.Add("OneHot", OneHot);
  kernels.Add("MatrixBandPart", MatrixBandPart);
  kernels.Add("ReverseSequence", ReverseSequence);
}

}  // namespace runnel
