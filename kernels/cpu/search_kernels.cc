#include <algorithm>
#include <complex>
#include <limits>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/axis_plan.h"
#include "kernels/cpu/core_kernels.h"
#include "kernels/cpu/native_types.h"

namespace runnel {
namespace {

// `out` may have any integer dtype.
void StorePosition(Tensor& out, int64_t index, int64_t position) {
  VisitIntegerType(out.dtype(), [&]<typename Index>() {
    out.data<Index>()[index] = static_cast<Index>(position);
  });
}

// The first of equal extremes wins, and NaN never does.
template <bool kLargest>
absl::Status ArgExtreme(KernelContext& c) {
  const auto [outer, length, inner] = c.plan<AxisPlan>();
  VisitType<float, double, int32_t, int64_t, uint64_t, bool>(c.input(0).dtype(), [&]<typename T>() {
    ParallelFor(c.workers(), outer * inner, 0.5 * static_cast<double>(length),
                [&](int64_t begin, int64_t end) {
                  for (int64_t i = begin; i < end; ++i) {
                    const T* x = c.input(0).data<T>() + i / inner * length * inner + i % inner;
                    T best =
                        kLargest ? std::numeric_limits<T>::lowest() : std::numeric_limits<T>::max();
                    int64_t position = 0;
                    for (int64_t at = 0; at < length; ++at) {
                      const bool better = kLargest ? x[at * inner] > best : x[at * inner] < best;
                      best = better ? x[at * inner] : best;
                      position = better ? at : position;
                    }
                    StorePosition(c.output(0), i, position);
                  }
                });
  });
  return absl::OkStatus();
}

template <typename T>
absl::Status WhereNonzero(KernelContext& c) {
  const Tensor& input = c.input(0);
  RETURN_IF_ERROR(c.AllocateOutput(
      0, {input.size() - std::ranges::count(input.flat<T>(), T(0)), input.rank()}));
  auto* coordinates = c.output(0).data<int64_t>();
  for (int64_t i = 0; i < input.size(); ++i) {
    if (input.data<T>()[i] == T(0)) continue;
    int64_t rest = i;
    for (int axis = input.rank() - 1; axis >= 0; rest /= input.dim(axis--))
      coordinates[axis] = rest % input.dim(axis);
    coordinates += input.rank();
  }
  return absl::OkStatus();
}

absl::Status Where(KernelContext& c) {
  switch (c.input(0).dtype()) {
    case DataType::kBool:
      return WhereNonzero<bool>(c);
    case DataType::kInt32:
      return WhereNonzero<int32_t>(c);
    case DataType::kFloat32:
      return WhereNonzero<float>(c);
    case DataType::kFloat64:
      return WhereNonzero<double>(c);
    case DataType::kComplex64:
      return WhereNonzero<std::complex<float>>(c);
    case DataType::kComplex128:
      return WhereNonzero<std::complex<double>>(c);
    default:
      return WhereNonzero<int64_t>(c);
  }
}

}  // namespace

void RegisterSearchKernels(KernelRegistry& kernels) {
  constexpr TypeSet kWithBool = kNativeTypes | TypeSet{DataType::kBool};
  kernels.Add("ArgMax", ArgExtreme<true>, Outputs::kAllocated, kWithBool | kIntegerTypes);
  kernels.Add("ArgMin", ArgExtreme<false>, Outputs::kAllocated, kWithBool | kIntegerTypes);
  kernels.Add("Where", Where, Outputs::kSetByKernel,
              kWithBool | kComplexTypes | TypeSet{DataType::kUint64});
}

}  // namespace runnel
