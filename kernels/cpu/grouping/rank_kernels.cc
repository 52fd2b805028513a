#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/axis_plan.h"
#include "kernels/cpu/grouping/family.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/native_types.h"

namespace runnel {

namespace {

// An integer that orders as `value` does, so that one sort serves all dtypes. NaN is the largest.
template <typename T>
int64_t OrderKey(T value) {
  constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();
  if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(value)) return kLargest;
    const auto magnitude = std::bit_cast<int64_t>(std::abs(static_cast<double>(value)));
    return value < 0 ? -magnitude : magnitude;
  } else {
    return static_cast<int64_t>(value) ^ (std::is_signed_v<T> ? 0 : ~kLargest);
  }
}

struct Candidate {
  int64_t key, position;

  // The larger ranks first, and then the earlier.
  friend bool operator<(const Candidate& a, const Candidate& b) {
    return a.key != b.key ? a.key > b.key : a.position < b.position;
  }
};

// Leaves the best `k`, with the worst of them last.
void KeepBest(std::vector<Candidate>& candidates, int64_t k) {
  std::nth_element(candidates.begin(), candidates.begin() + k - 1, candidates.end());
  candidates.resize(k);
}

// As KeepBest, for a row. Most elements of a long one cost a comparison with the k-th best so far.
template <typename T>
void SelectBest(std::span<const T> row, int64_t k, std::vector<Candidate>& best) {
  best.clear();
  const T* threshold = nullptr;
  for (int64_t i = 0; i < std::ssize(row); ++i) {
    if (threshold != nullptr && row[i] <= *threshold) continue;
    best.push_back({OrderKey(row[i]), i});
    if (std::ssize(best) < 2 * k + 8) continue;
    KeepBest(best, k);
    threshold = &row[best.back().position];
  }
  KeepBest(best, k);
}

// For each row of the first input, the flat positions of the elements that rank in [first, last).
Ints Rank(KernelContext& c, int64_t first, int64_t last) {
  const Tensor& input = c.input(0);
  if (first == last) return {};
  const int64_t length = input.shape().back(), rows = input.size() / length;
  Ints positions(rows * (last - first));
  const auto nanoseconds = static_cast<double>(length + 40 * last);
  ParallelFor(c.workers(), rows, nanoseconds, [&](int64_t begin, int64_t end) {
    std::vector<Candidate> best;
    best.reserve(std::min(length, 2 * last + 8));
    int64_t* out = &positions[begin * (last - first)];
    for (int64_t row = begin; row < end; ++row) {
      VisitType<float, double, int32_t, int64_t, uint64_t>(input.dtype(), [&]<typename T>() {
        SelectBest(input.flat<T>().subspan(row * length, length), last, best);
      });
      if (last - first > 1) std::sort(best.begin(), best.end());
      for (int64_t i = first; i < last; ++i) *out++ = row * length + best[i].position;
    }
  });
  return positions;
}

absl::Status OutputElements(KernelContext& c, IntSpan positions) {
  RETURN_IF_ERROR(OutputRows(c, 0, c.input(0).View({c.input(0).size()}), positions));
  c.output(0).Reshape(c.output_shape(0));
  return absl::OkStatus();
}

absl::Status TopK(KernelContext& c) {
  Ints positions = Rank(c, 0, c.output_shape(0).back());
  RETURN_IF_ERROR(OutputElements(c, positions));
  for (int64_t& position : positions) position %= c.input(0).shape().back();
  return OutputInts(c, 1, positions, c.output_shape(1));
}

// The exact answer, which meets any target of recall.
absl::Status ApproxTopK(KernelContext& c) {
  if (c.output(0).size() == 0) return absl::OkStatus();
  const auto [outer, length, inner] = c.plan<AxisPlan>();
  const int64_t k = c.output(0).size() / (outer * inner);
  const float sign = c.attr("is_max_k").boolean() ? 1 : -1;
  const auto nanoseconds = static_cast<double>(2 * length + 40 * k);
  ParallelFor(c.workers(), outer * inner, nanoseconds, [&](int64_t begin, int64_t end) {
    std::vector<float> row(length);
    std::vector<Candidate> best;
    for (int64_t i = begin; i < end; ++i) {
      const float* const from = c.input(0).data<float>() + i / inner * length * inner + i % inner;
      for (int64_t at = 0; at < length; ++at) row[at] = sign * from[at * inner];
      SelectBest<float>(row, k, best);
      std::sort(best.begin(), best.end());
      int64_t to = i / inner * k * inner + i % inner;
      for (const Candidate& candidate : best) {
        c.output(0).data<float>()[to] = from[candidate.position * inner];
        c.output(1).data<int32_t>()[to] = static_cast<int32_t>(candidate.position);
        to += inner;
      }
    }
  });
  return absl::OkStatus();
}

absl::Status NthElement(KernelContext& c) {
  const int64_t n = c.input(1).IntAt(0);
  const int64_t rank = c.attr("reverse").boolean() ? n : c.input(0).shape().back() - 1 - n;
  return OutputElements(c, Rank(c, rank, rank + 1));
}

// Ties count for the target. It misses if it is out of range, or if any prediction is not finite.
absl::Status InTopK(KernelContext& c) {
  const int64_t k = c.num_inputs() > 2 ? c.input(2).IntAt(0) : c.attr("k").integer();
  const int64_t classes = c.input(0).dim(1);
  for (int64_t i = 0; i < c.output(0).size(); ++i) {
    const std::span<const float> row = c.input(0).flat<float>().subspan(i * classes, classes);
    const int64_t target = c.input(1).IntAt(i);
    c.output(0).data<bool>()[i] =
        target >= 0 && target < classes &&
        std::ranges::all_of(
            row, [](float x) { return std::isfinite(x); }) &&
        std::ranges::count_if(row, [&](float x) { return x > row[target]; }) < k;
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterRankKernels(KernelRegistry& kernels) {
  // Narrow values are widened, but k and the indices may be int16.
  constexpr TypeSet kTypes = kNativeTypes | kIntegerTypes;
  kernels.Add("TopKV2", TopK, Outputs::kSetByKernel, kTypes);
  kernels.Add("ApproxTopK", ApproxTopK, Outputs::kAllocated,
              {DataType::kFloat32, DataType::kInt32});
  kernels.Add("NthElement", NthElement, Outputs::kSetByKernel, kTypes);
  kernels.Add("InTopK", InTopK);
  kernels.Add("InTopKV2", InTopK);
}

}  // namespace runnel
