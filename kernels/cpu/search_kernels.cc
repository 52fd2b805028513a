#include "kernels/cpu/search_kernels.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "framework/errors.h"
#include "framework/ops/axis_plan.h"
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

absl::Status TopK(KernelContext& c) {
  const auto [rows, length, inner] = c.plan<AxisPlan>();
  const int64_t k = c.output(0).shape().back();
  VisitNativeType(c.output_dtype(0), [&]<typename T>() {
    ParallelFor(c.workers(), k == 0 ? 0 : rows, 3.0 * static_cast<double>(length),
                [&](int64_t begin, int64_t end) {
                  std::vector<int64_t> order(length);
                  for (int64_t row = begin; row < end; ++row) {
                    const T* x = c.input(0).data<T>() + row * length;
                    std::iota(order.begin(), order.end(), 0);
                    // NaN counts as the largest, so that the order is total.
                    std::ranges::partial_sort(order, order.begin() + k, [x](int64_t a, int64_t b) {
                      const bool a_is_nan = x[a] != x[a], b_is_nan = x[b] != x[b];
                      if (a_is_nan != b_is_nan) return a_is_nan;
                      return x[a] > x[b] || (!(x[a] < x[b]) && a < b);
                    });
                    for (int64_t i = 0; i < k; ++i) {
                      c.output(0).data<T>()[row * k + i] = x[order[i]];
                      StorePosition(c.output(1), row * k + i, order[i]);
                    }
                  }
                });
  });
  return absl::OkStatus();
}

absl::Status Where(KernelContext& c) {
  const Tensor& input = c.input(0);
  absl::Status status;
  VisitType<bool, float, double, int32_t, int64_t>(input.dtype(), [&]<typename T>() {
    status = c.AllocateOutput(
        0, {input.size() - std::ranges::count(input.flat<T>(), T(0)), input.rank()});
    auto* coordinates = c.output(0).data<int64_t>();
    for (int64_t i = 0; status.ok() && i < input.size(); ++i) {
      if (input.data<T>()[i] == T(0)) continue;
      int64_t rest = i;
      for (int axis = input.rank() - 1; axis >= 0; rest /= input.dim(axis--))
        coordinates[axis] = rest % input.dim(axis);
      coordinates += input.rank();
    }
  });
  return status;
}

absl::Status Unique(KernelContext& c) {
  const Tensor& input = c.input(0);
  RETURN_IF_ERROR(c.AllocateOutput(1, input.shape()));
  std::vector<int64_t> firsts;
  VisitType<bool, float, double, int32_t, int64_t, std::string>(input.dtype(), [&]<typename T>() {
    absl::flat_hash_map<T, int64_t> ids;
    for (int64_t i = 0; i < input.size(); ++i) {
      const T& value = input.data<T>()[i];
      int64_t id = std::ssize(firsts);
      // Each NaN differs from everything, so none may be a key.
      if (value == value) id = ids.try_emplace(value, id).first->second;
      if (id == std::ssize(firsts)) firsts.push_back(i);
      StorePosition(c.output(1), i, id);
    }
  });
  RETURN_IF_ERROR(c.AllocateOutput(0, {std::ssize(firsts)}));
  for (int64_t i = 0; i < std::ssize(firsts); ++i)
    CopyElements(input, firsts[i], c.output(0), i, 1);
  return absl::OkStatus();
}

}  // namespace

void RegisterSearchKernels(KernelRegistry& kernels) {
  constexpr TypeSet kWithBool = kNativeTypes | TypeSet{DataType::kBool};
  kernels.Add("ArgMax", ArgExtreme<true>, Outputs::kAllocated, kWithBool | kIntegerTypes);
  kernels.Add("ArgMin", ArgExtreme<false>, Outputs::kAllocated, kWithBool | kIntegerTypes);
  kernels.Add("TopKV2", TopK, Outputs::kAllocated, kNativeTypes | TypeSet{DataType::kInt16});
  kernels.Add("Where", Where, Outputs::kSetByKernel, kWithBool);
  kernels.Add("Unique", Unique, Outputs::kSetByKernel, kWithBool | TypeSet{DataType::kString});
}

}  // namespace runnel
