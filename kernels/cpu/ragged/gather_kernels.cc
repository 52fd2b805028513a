#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/native_types.h"
#include "kernels/cpu/ragged/family.h"
#include "kernels/cpu/ragged/splits.h"

namespace runnel {

namespace {

absl::Status Gather(KernelContext& c) {
  const int levels = c.num_inputs() - 2, last = c.num_outputs() - 1;
  const Tensor &values = c.input(levels), &indices = c.input(levels + 1);
  const Ints rows = indices.ToInts();
  RETURN_IF_ERROR(CheckRange(rows, c.input(0).size() - 1, "indices"));
  ASSIGN_OR_RETURN(NestedSplits result, SplitsOfShape(indices.shape()));

  // What each index takes: rows of one level after another, and in the end values.
  std::vector<std::pair<int64_t, int64_t>> ranges;
  for (const int64_t row : rows) ranges.emplace_back(row, row + 1);
  for (int level = 0; level < levels; ++level) {
    const Ints splits = c.input(level).ToInts();
    const int64_t items = c.input(level + 1).dim(0) - (level + 1 < levels ? 1 : 0);
    // These splits need not cover all the items.
    if (splits.front() < 0 || splits.back() > items || !std::ranges::is_sorted(splits))
      return InvalidArgument("splits %d must be sorted, and lie in [0, %d]", level, items);
    Ints& gathered = result.emplace_back(1, 0);
    for (auto& [begin, end] : ranges) {
      AppendRows(splits, begin, end, gathered);
      begin = splits[begin];
      end = splits[end];
    }
  }
  RETURN_IF_ERROR(c.AllocateOutput(last, values.shape().WithDim(0, result.back().back())));
  const int64_t width = values.shape().ElementsFrom(1);
  int64_t filled = 0;
  for (const auto& [begin, end] : ranges) {
    CopyElements(values, begin * width, c.output(last), filled * width, (end - begin) * width);
    filled += end - begin;
  }
  if (indices.rank() == 0) result.erase(result.begin());
  return OutputSplits(c, result);
}

// Saturates, also for NaN.
template <typename T>
int64_t RangeLength(T start, T limit, T delta) {
  constexpr int64_t kLongest = std::numeric_limits<int64_t>::max();
  if (delta > 0 ? limit <= start : limit >= start) return 0;
  if constexpr (std::is_integral_v<T>) {
    const auto distance = [](int64_t a, int64_t b) {
      return static_cast<uint64_t>(a > b ? a - b : b - a);
    };
    return std::min<uint64_t>((distance(start, limit) - 1) / distance(delta, 0) + 1, kLongest);
  } else {
    const T length = std::ceil(std::abs((limit - start) / delta));
    return length < static_cast<T>(kLongest) ? static_cast<int64_t>(length) : kLongest;
  }
}

template <typename T>
absl::Status RangeOf(KernelContext& c) {
  const int64_t rows = c.output_shape(0).dim(0) - 1;
  const auto at = [&](int input, int64_t row) {
    return c.input(input).data<T>()[c.input(input).rank() == 0 ? 0 : row];
  };
  Ints splits = {0};
  for (int64_t row = 0; row < rows; ++row) {
    if (at(2, row) == 0) return InvalidArgument("deltas must not be zero");
    splits.push_back(AddDims(splits.back(), RangeLength(at(0, row), at(1, row), at(2, row))));
  }
  if (splits.back() == std::numeric_limits<int64_t>::max())
    return InvalidArgument("the ranges have too many values to count");
  RETURN_IF_ERROR(OutputInts(c, 0, splits));
  RETURN_IF_ERROR(c.AllocateOutput(1, {splits.back()}));
  for (int64_t row = 0; row < rows; ++row) {
    // Rounding errors pile up, as they do in TensorFlow.
    T value = at(0, row);
    const T delta = at(2, row);
    for (int64_t i = splits[row]; i < splits[row + 1]; ++i, value += delta)
      c.output(1).data<T>()[i] = value;
  }
  return absl::OkStatus();
}

absl::Status Range(KernelContext& c) {
  absl::Status status;
  VisitNativeType(c.output_dtype(1), [&]<typename T>() { status = RangeOf<T>(c); });
  return status;
}

}  // namespace

void RegisterRaggedGatherKernels(KernelRegistry& kernels) {
  kernels.Add("RaggedGather", Gather, Outputs::kSetByKernel);
  kernels.Add("RaggedRange", Range, Outputs::kSetByKernel, kNativeTypes);
}

}  // namespace runnel
