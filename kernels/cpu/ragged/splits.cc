#include "kernels/cpu/ragged/splits.h"

#include <algorithm>

#include "framework/base/errors.h"

namespace runnel {

absl::Status CheckSplits(IntSpan splits, int64_t items) {
  if (splits.empty()) return InvalidArgument("splits must not be empty");
  if (!std::ranges::is_sorted(splits)) return InvalidArgument("splits must be sorted");
  if (splits.front() == 0 && splits.back() == items) return absl::OkStatus();
  return InvalidArgument("splits must run from 0 to %d, but run from %d to %d", items,
                         splits.front(), splits.back());
}

absl::StatusOr<NestedSplits> InputSplits(const KernelContext& c, int levels) {
  NestedSplits splits;
  for (int i = 0; i < levels; ++i) {
    const int64_t items = c.input(i + 1).dim(0) - (i + 1 < levels ? 1 : 0);
    RETURN_IF_ERROR(CheckSplits(splits.emplace_back(c.input(i).ToInts()), items));
  }
  return splits;
}

absl::Status OutputSplits(KernelContext& c, const NestedSplits& splits) {
  for (int i = 0; i < std::ssize(splits); ++i) RETURN_IF_ERROR(OutputInts(c, i, splits[i]));
  return absl::OkStatus();
}

Ints UniformSplits(int64_t rows, int64_t length) {
  Ints splits = Iota(rows + 1);
  for (int64_t& split : splits) split *= length;
  return splits;
}

absl::StatusOr<NestedSplits> SplitsOfShape(const Shape& shape) {
  NestedSplits splits;
  for (int axis = 1; axis < shape.rank(); ++axis) {
    // An empty tensor may have more rows than memory has room for.
    RETURN_IF_ERROR(TensorBytes(DataType::kInt64, shape.Slice(0, axis)).status());
    splits.push_back(UniformSplits(shape.Elements(0, axis), shape.dim(axis)));
  }
  return splits;
}

Ints RowIds(IntSpan splits) {
  Ints ids(splits.back());
  for (int64_t row = 0; row + 1 < std::ssize(splits); ++row)
    std::fill(ids.begin() + splits[row], ids.begin() + splits[row + 1], row);
  return ids;
}

int64_t LongestRow(IntSpan splits) {
  int64_t longest = 0;
  for (size_t i = 1; i < splits.size(); ++i) longest = std::max(longest, splits[i] - splits[i - 1]);
  return longest;
}

void AppendRows(IntSpan from, int64_t begin, int64_t end, Ints& to) {
  const int64_t shift = to.back() - from[begin];
  for (int64_t row = begin; row < end; ++row) to.push_back(from[row + 1] + shift);
}

}  // namespace runnel
