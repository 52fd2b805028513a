#include <algorithm>
#include <string>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/ragged/family.h"
#include "kernels/cpu/ragged/splits.h"
#include "kernels/cpu/sparse/coordinates.h"

namespace runnel {

namespace {

// One ragged axis, as the row of each item.
using Partition = Ints;

// Returns the number of rows of the first axis.
absl::StatusOr<int64_t> ReadPartitions(const KernelContext& c, std::vector<Partition>& partitions) {
  const std::span<const std::string> kinds = c.attr("row_partition_types").strings();
  for (int i = 0; i < std::ssize(kinds); ++i) {
    Ints given = c.input(3 + i).ToInts();
    if (kinds[i] == "VALUE_ROWIDS") {
      partitions.push_back(std::move(given));
    } else if (kinds[i] == "ROW_SPLITS") {
      // Values that no row holds are ignored.
      const int64_t last = given.empty() ? 0 : given.back();
      const bool holds_values = i + 1 == std::ssize(kinds);
      RETURN_IF_ERROR(CheckSplits(given, holds_values ? std::min(last, c.input(1).dim(0)) : last));
      RETURN_IF_ERROR(TensorBytes(DataType::kInt64, {last}).status());
      partitions.push_back(RowIds(given));
    }
  }
  const int64_t rows = kinds[0] == "ROW_SPLITS" ? c.input(3).size() - 1 : c.input(3).IntAt(0);
  if (rows < 0) return InvalidArgument("the number of rows, %d, must not be negative", rows);
  return rows;
}

// Fills each row of `out` with `padding`, broadcast to the shape of a row.
void Pad(const Tensor& padding, Tensor out) {
  if (padding.size() == 1) return FillElements(padding, out, 0, out.size());
  const Shape element = out.shape().From(1);
  const Ints places = Iota(element.num_elements());
  CopyRows(
      padding,
      {.targets = places, .sources = Unravel(places, element).BroadcastOffsets(padding.shape())},
      out.View({out.size()}));
  const int64_t width = std::ssize(places);
  for (int64_t at = width; at < out.size(); at += width) CopyElements(out, 0, out, at, width);
}

absl::Status ToTensor(KernelContext& c) {
  std::vector<Partition> partitions;
  ASSIGN_OR_RETURN(int64_t rows, ReadPartitions(c, partitions));
  const int levels = static_cast<int>(partitions.size());
  Shape shape = c.output_shape(0);
  if (shape.dim(0) == kUnknownDim) shape.set_dim(0, rows);
  for (int level = 0; level < levels; ++level) {
    if (shape.dim(level + 1) == kUnknownDim)
      shape.set_dim(level + 1, LongestRun(partitions[level]));
  }
  RETURN_IF_ERROR(c.AllocateOutput(0, shape));
  if (c.output(0).size() == 0) return absl::OkStatus();

  // The flat position of each item among the axes so far, or -1 if the shape cuts it off.
  Ints places;
  for (int level = 0; level < levels; ++level) {
    const Partition& partition = partitions[level];
    RETURN_IF_ERROR(CheckRange(partition, rows, "the row of item"));
    const int64_t width = shape.dim(level + 1);
    Ints inner(partition.size(), -1);
    ForEachRun(partition, [&](int64_t begin, int64_t end) {
      const int64_t row = partition[begin];
      const int64_t place = level > 0 ? places[row] : row < shape.dim(0) ? row : -1;
      for (int64_t i = 0; place >= 0 && i < std::min(width, end - begin); ++i)
        inner[begin + i] = place * width + i;
    });
    places = std::move(inner);
    rows = std::ssize(places);
  }
  const Tensor& values = c.input(1);
  if (rows > values.dim(0))
    return InvalidArgument("the partitions have %d items, but the values are %v", rows,
                           values.shape());
  const Tensor out = c.output(0).View(values.shape().WithDim(0, shape.Elements(0, levels + 1)));
  Pad(c.input(2), out);
  CopyRows(values, {.targets = places}, out);
  return absl::OkStatus();
}

absl::Status ToSparse(KernelContext& c) {
  const int levels = c.num_inputs() - 1;
  ASSIGN_OR_RETURN(const NestedSplits splits, InputSplits(c, levels));
  const Tensor& values = c.input(levels);
  Shape shape = {std::ssize(splits[0]) - 1};
  std::vector<Partition> partitions;
  for (const Ints& level : splits) {
    shape.Append(LongestRow(level));
    partitions.push_back(values.size() > 0 ? RowIds(level) : Ints());
  }
  shape = shape.Concat(values.shape().From(1));

  RETURN_IF_ERROR(c.AllocateOutput(0, c.output_shape(0)));
  const Coordinates flat = Unravel(Iota(values.size()), values.shape());
  for (int64_t i = 0; i < flat.size(); ++i) {
    int64_t* index = c.output(0).data<int64_t>() + i * shape.rank();
    std::ranges::copy(flat[i], index + levels);
    // Each level turns the number of an item into a row, and a place in that row.
    for (int level = levels - 1; level >= 0; --level) {
      index[level] = partitions[level][index[level + 1]];
      index[level + 1] -= splits[level][index[level]];
    }
  }
  c.output(1) = values.View({values.size()});
  return OutputInts(c, 2, shape.dims());
}

}  // namespace

void RegisterRaggedConversionKernels(KernelRegistry& kernels) {
  kernels.Add("RaggedTensorToTensor", ToTensor, Outputs::kSetByKernel);
  kernels.Add("RaggedTensorToSparse", ToSparse, Outputs::kSetByKernel);
}

}  // namespace runnel
