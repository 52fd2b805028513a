#ifndef RUNNEL_KERNELS_CPU_RAGGED_SPLITS_H_
#define RUNNEL_KERNELS_CPU_RAGGED_SPLITS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/execution/kernel.h"
#include "kernels/cpu/grouping/rows.h"

namespace runnel {

// Splits cut items into rows: row i is the items in [splits[i], splits[i + 1]). In nested splits,
// the items of one level are the rows of the next, and those of the last are the values.
using NestedSplits = std::vector<Ints>;

// Fails unless the splits ascend from 0 to `items`.
absl::Status CheckSplits(IntSpan splits, int64_t items);

// The first `levels` inputs, checked against each other and against the values that follow them.
absl::StatusOr<NestedSplits> InputSplits(const KernelContext& c, int levels);
// Sets the first outputs.
absl::Status OutputSplits(KernelContext& c, const NestedSplits& splits);

Ints UniformSplits(int64_t rows, int64_t length);
// The levels that arrange a flat list of rows as `shape`: one for each axis after the first.
absl::StatusOr<NestedSplits> SplitsOfShape(const Shape& shape);

// The row of each item.
Ints RowIds(IntSpan splits);
int64_t LongestRow(IntSpan splits);

// Adds rows [begin, end) of `from` to the end of `to`.
void AppendRows(IntSpan from, int64_t begin, int64_t end, Ints& to);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RAGGED_SPLITS_H_
