#include <algorithm>
#include <cmath>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/family.h"
#include "kernels/cpu/grouping/row_folds.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/native_types.h"
#include "kernels/cpu/ragged/splits.h"
#include "kernels/cpu/sparse/coordinates.h"

namespace runnel {

namespace {

// The values to count, and the row of the batch that each belongs to.
struct Batch {
  Ints values;
  Shape shape = {};  // [rows], or [] if all are counted together.
  Ints rows = {};    // Empty in the latter case.
};
using BatchReader = absl::StatusOr<Batch> (*)(const KernelContext&);

absl::StatusOr<Batch> FlatBatch(const KernelContext& c) { return Batch{c.input(0).ToInts()}; }

absl::StatusOr<Batch> DenseBatch(const KernelContext& c) {
  const Tensor& input = c.input(0);
  if (input.rank() < 2) return FlatBatch(c);
  Batch batch = {input.ToInts(), {input.dim(0)}, Ints(input.size())};
  for (int64_t at = 0, row = 0; at < input.size(); at += input.dim(1))
    std::fill_n(&batch.rows[at], input.dim(1), row++);
  return batch;
}

absl::StatusOr<Batch> SparseBatch(const KernelContext& c) {
  const Coordinates entries(c.input(0));
  const Ints shape = c.input(2).ToInts();
  RETURN_IF_ERROR(entries.CheckBounds(shape));
  if (shape.size() == 1) return Batch{c.input(1).ToInts()};
  return Batch{c.input(1).ToInts(), {shape[0]}, entries.Column(0)};
}

absl::StatusOr<Batch> RaggedBatch(const KernelContext& c) {
  const Ints splits = c.input(0).ToInts();
  RETURN_IF_ERROR(CheckSplits(splits, c.input(1).size()));
  return Batch{c.input(1).ToInts(), {std::ssize(splits) - 1}, RowIds(splits)};
}

absl::StatusOr<Batch> ReadBatch(const KernelContext& c, BatchReader reader) {
  ASSIGN_OR_RETURN(Batch batch, reader(c));
  for (const int64_t value : batch.values) {
    if (value < 0) return InvalidArgument("the negative value %d cannot be counted", value);
  }
  return batch;
}

// Counts value i in element `bins[i]` of `counts`, unless that is negative.
absl::Status Tally(KernelContext& c, IntSpan bins, const Tensor& counts) {
  const bool is_binary = c.attr("binary_output").boolean();
  Tensor weights = c.input(c.num_inputs() - 1);
  if (is_binary || weights.size() == 0) {
    ASSIGN_OR_RETURN(weights, Tensor::Allocate(counts.dtype(), {std::ssize(bins)}));
    FillIdentity(Fold::kProd, weights);
  }
  FoldRows(is_binary ? Fold::kMax : Fold::kSum, weights, {.targets = bins},
           counts.View({counts.size()}), c.workers());
  return absl::OkStatus();
}

absl::Status CountDensely(KernelContext& c, BatchReader reader) {
  ASSIGN_OR_RETURN(Batch batch, ReadBatch(c, reader));
  const int64_t size = c.input(c.num_inputs() - 2).IntAt(0);
  RETURN_IF_ERROR(OutputZeros(c, 0, batch.shape.Concat({size})));
  Ints& bins = batch.values;
  for (size_t i = 0; i < bins.size(); ++i)
    bins[i] = bins[i] >= size ? -1 : bins[i] + (batch.rows.empty() ? 0 : batch.rows[i] * size);
  return Tally(c, bins, c.output(0));
}

absl::Status CountSparsely(KernelContext& c, BatchReader reader) {
  ASSIGN_OR_RETURN(const Batch batch, ReadBatch(c, reader));
  const int64_t limit = c.attr("maxlength").integer();
  Coordinates cells(batch.shape.rank() + 1);
  Ints bins(batch.values.size(), -1);
  int64_t largest = 0;
  for (size_t i = 0; i < bins.size(); ++i) {
    const int64_t value = batch.values[i];
    if (limit >= 0 && value >= limit) continue;
    bins[i] = cells.size();
    cells.Append(batch.rows.empty() ? Ints{value} : Ints{batch.rows[i], value});
    largest = std::max(largest, value);
  }
  const Groups groups = Group(cells);
  for (int64_t& bin : bins) bin = bin < 0 ? bin : groups.ids[bin];
  const int64_t width =
      limit >= 0 ? limit : std::max(AddDims(largest, 1), c.attr("minlength").integer());
  RETURN_IF_ERROR(groups.keys.Output(c, 0));
  RETURN_IF_ERROR(OutputZeros(c, 1, {groups.keys.size()}));
  RETURN_IF_ERROR(OutputInts(c, 2, batch.shape.Concat({width}).dims()));
  return Tally(c, bins, c.output(1));
}

template <BatchReader kReader>
void Register(KernelRegistry& kernels, std::string_view dense_op, std::string_view sparse_op) {
  kernels.Add(
      dense_op, [](KernelContext& c) { return CountDensely(c, kReader); }, Outputs::kSetByKernel);
  kernels.Add(
      sparse_op, [](KernelContext& c) { return CountSparsely(c, kReader); }, Outputs::kSetByKernel);
}

// Values beyond the range count in the first and last bins.
template <typename T>
absl::Status FillHistogram(std::span<const T> values, T low, T high, std::span<int64_t> counts) {
  if (!(low < high)) return InvalidArgument("value_range must be increasing");
  const auto bins = static_cast<double>(counts.size());
  const double step = static_cast<double>(high) / bins - static_cast<double>(low) / bins;
  for (const T value : values) {
    if (value != value) return InvalidArgument("the values of a histogram must not be NaN");
    const double bin = static_cast<double>(std::max(value, low) - low) / step;
    if (!(bin >= 0)) return InvalidArgument("a value is too far from the start of value_range");
    ++counts[static_cast<size_t>(std::min(bin, bins - 1))];
  }
  return absl::OkStatus();
}

absl::Status Histogram(KernelContext& c) {
  ASSIGN_OR_RETURN(Tensor counts, Tensor::Allocate(DataType::kInt64, c.output_shape(0)));
  Clear(counts);
  absl::Status status;
  VisitNativeType(c.input(0).dtype(), [&]<typename T>() {
    const T* range = c.input(1).data<T>();
    status = FillHistogram(c.input(0).flat<T>(), range[0], range[1], counts.flat<int64_t>());
  });
  RETURN_IF_ERROR(status);
  return OutputInts(c, 0, counts.flat<int64_t>());
}

}  // namespace

void RegisterCountKernels(KernelRegistry& kernels) {
  kernels.Add(
      "Bincount", [](KernelContext& c) { return CountDensely(c, FlatBatch); },
      Outputs::kSetByKernel);
  Register<DenseBatch>(kernels, "DenseBincount", "DenseCountSparseOutput");
  Register<SparseBatch>(kernels, "SparseBincount", "SparseCountSparseOutput");
  Register<RaggedBatch>(kernels, "RaggedBincount", "RaggedCountSparseOutput");
  kernels.Add("HistogramFixedWidth", Histogram, Outputs::kSetByKernel, kNativeTypes);
}

}  // namespace runnel
