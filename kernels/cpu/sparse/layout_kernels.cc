#include <algorithm>
#include <utility>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/row_folds.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/sparse/coordinates.h"
#include "kernels/cpu/sparse/family.h"

namespace runnel {

namespace {

absl::Status ToDense(KernelContext& c) {
  const Coordinates entries(c.input(0));
  Tensor& dense = c.output(0);
  RETURN_IF_ERROR(entries.CheckBounds(dense.shape().dims()));
  if (c.attr("validate_indices").boolean()) RETURN_IF_ERROR(entries.CheckOrder());
  FillElements(c.input(3), dense, 0, dense.size());
  const Tensor& values = c.input(2);
  CopyRows(values,
           {.targets = entries.Offsets(dense.shape().Strides()),
            .sources = Ints(values.rank() == 0 ? entries.size() : 0)},
           dense.View({dense.size()}));
  return absl::OkStatus();
}

// Works out the dimension that is -1, if there is one.
absl::StatusOr<Shape> ResolveNewShape(const Shape& input, const Ints& sizes) {
  Shape shape(sizes);
  const auto open = std::ranges::find(sizes, -1);
  const auto axis = static_cast<int>(open - sizes.begin());
  if (open != sizes.end()) shape.set_dim(axis, 1);
  RETURN_IF_ERROR(WithContext(shape.CheckConcrete(), "new_shape"));
  if (open != sizes.end()) {
    if (shape.num_elements() == 0)
      return InvalidArgument("the -1 in new_shape %s could be anything", FormatInts(sizes));
    shape.set_dim(axis, input.num_elements() / shape.num_elements());
  }
  if (shape.num_elements() == input.num_elements()) return shape;
  return InvalidArgument("the shape %v cannot become %s", input, FormatInts(sizes));
}

absl::Status Reshape(KernelContext& c) {
  ASSIGN_OR_RETURN(const Shape input, DenseShape(c.input(1)));
  ASSIGN_OR_RETURN(const Shape result, ResolveNewShape(input, c.input(2).ToInts()));
  RETURN_IF_ERROR(OutputInts(c, 1, result.dims()));
  if (result == input) {
    c.output(0) = c.input(0);
    return absl::OkStatus();
  }
  const Coordinates entries(c.input(0));
  if (entries.size() > 0 && input.num_elements() == 0)
    return InvalidArgument("the empty shape %v cannot hold %d entries", input, entries.size());
  if (result.is_scalar()) return c.AllocateOutput(0, c.output_shape(0));
  return Unravel(entries.Offsets(input.Strides()), result).Output(c, 0);
}

absl::Status Reorder(KernelContext& c) {
  const Coordinates entries(c.input(0));
  const Ints order = entries.SortedOrder();
  RETURN_IF_ERROR(OutputRows(c, 0, c.input(0), order));
  return OutputRows(c, 1, c.input(1), order);
}

// Sorts the entries by row, and no further. The indices of a ragged tensor are its rows alone.
absl::Status FillEmptyRows(KernelContext& c) {
  const Tensor& indices = c.input(0);
  const int64_t height = c.input(2).IntAt(0), rank = indices.shape().ElementsFrom(1);
  RETURN_IF_ERROR(c.AllocateOutput(2, {height}));
  Ints places = Coordinates(indices).Column(0);
  RETURN_IF_ERROR(CheckRange(places, height, "the rows of indices"));

  // First the length of each row, and then where its next entry goes.
  Ints next(height);
  for (const int64_t row : places) ++next[row];
  const std::span<bool> is_empty = c.output(2).flat<bool>();
  int64_t total = 0;
  for (int64_t row = 0; row < height; ++row) {
    is_empty[row] = next[row] == 0;
    total += std::max<int64_t>(std::exchange(next[row], total), 1);
  }
  for (int64_t& place : places) place = next[place]++;

  RETURN_IF_ERROR(OutputZeros(c, 0, indices.shape().WithDim(0, total)));
  RETURN_IF_ERROR(c.AllocateOutput(1, {total}));
  CopyRows(indices, {.targets = places}, c.output(0));
  CopyRows(c.input(1), {.targets = places}, c.output(1));
  for (int64_t row = 0; row < height; ++row) {
    if (!is_empty[row]) continue;
    c.output(0).data<int64_t>()[next[row] * rank] = row;
    CopyElements(c.input(3), 0, c.output(1), next[row], 1);
  }
  return OutputInts(c, 3, places);
}

absl::Status FillEmptyRowsGrad(KernelContext& c) {
  const Tensor& grad = c.input(1);
  const IntSpan places = c.input(0).flat<int64_t>();
  RETURN_IF_ERROR(CheckRange(places, grad.size(), "reverse_index_map"));
  RETURN_IF_ERROR(OutputRows(c, 0, grad, places));
  // The entries that came from no input came from the default value.
  Ints targets(grad.size());
  for (const int64_t place : places) targets[place] = -1;
  RETURN_IF_ERROR(OutputZeros(c, 1, {}));
  FoldRows(Fold::kSum, grad, {.targets = targets}, c.output(1).View({1}), c.workers());
  return absl::OkStatus();
}

}  // namespace

void RegisterSparseLayoutKernels(KernelRegistry& kernels) {
  kernels.Add("SparseToDense", ToDense);
  kernels.Add("SparseReshape", Reshape, Outputs::kSetByKernel);
  kernels.Add("SparseReorder", Reorder, Outputs::kSetByKernel);
  kernels.Add("SparseFillEmptyRows", FillEmptyRows, Outputs::kSetByKernel);
  kernels.Add("RaggedFillEmptyRows", FillEmptyRows, Outputs::kSetByKernel);
  kernels.Add("SparseFillEmptyRowsGrad", FillEmptyRowsGrad, Outputs::kSetByKernel, kNumericTypes);
  kernels.Add("RaggedFillEmptyRowsGrad", FillEmptyRowsGrad, Outputs::kSetByKernel, kNumericTypes);
}

}  // namespace runnel
