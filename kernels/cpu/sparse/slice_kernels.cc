#include <algorithm>
#include <functional>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/graph/shape_context.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/sparse/coordinates.h"
#include "kernels/cpu/sparse/family.h"

namespace runnel {

namespace {

// Some of a tensor's entries, at new coordinates.
struct Selection {
  Coordinates coordinates;
  Ints entries = {};

  // The three outputs are `step` apart.
  absl::Status Output(KernelContext& c, const Tensor& values, const Shape& shape, int first = 0,
                      int step = 1) const {
    RETURN_IF_ERROR(coordinates.Output(c, first));
    RETURN_IF_ERROR(OutputRows(c, first + step, values, entries));
    return OutputInts(c, first + 2 * step, shape.dims());
  }
};

absl::Status Slice(KernelContext& c) {
  ASSIGN_OR_RETURN(Shape shape, DenseShape(c.input(2)));
  const IntSpan start = c.input(3).flat<int64_t>(), size = c.input(4).flat<int64_t>();
  for (int axis = 0; axis < shape.rank(); ++axis) {
    const int64_t rest = start[axis] < shape.dim(axis) ? shape.dim(axis) - start[axis] : 0;
    shape.set_dim(axis, std::min(size[axis], rest));
  }
  RETURN_IF_ERROR(WithContext(shape.CheckConcrete(), "size"));
  const Coordinates entries(c.input(0));
  Selection slice = {Coordinates(shape.rank())};
  Ints moved(shape.rank());
  const auto is_within = [](int64_t at, int64_t length) { return at >= 0 && at < length; };
  for (int64_t i = 0; i < entries.size(); ++i) {
    std::ranges::transform(entries[i], start, moved.begin(), std::minus());
    if (!std::ranges::equal(moved, size, is_within)) continue;
    slice.coordinates.Append(moved);
    slice.entries.push_back(i);
  }
  return slice.Output(c, c.input(1), shape);
}

absl::Status SliceGrad(KernelContext& c) {
  const Coordinates entries(c.input(1)), sliced(c.input(3));
  Ints targets, moved(c.input(2).size());
  for (int64_t i = 0; i < entries.size() && std::ssize(targets) < sliced.size(); ++i) {
    std::ranges::transform(entries[i], c.input(2).flat<int64_t>(), moved.begin(), std::minus());
    if (std::ranges::equal(moved, sliced[std::ssize(targets)])) targets.push_back(i);
  }
  if (std::ssize(targets) < sliced.size())
    return Internal("output_indices[%d] is not among input_indices", targets.size());
  Clear(c.output(0));
  CopyRows(c.input(0), {.targets = targets}, c.output(0));
  return absl::OkStatus();
}

absl::Status Split(KernelContext& c) {
  const int parts = c.num_outputs() / 3;
  ASSIGN_OR_RETURN(const Shape shape, DenseShape(c.input(3)));
  ASSIGN_OR_RETURN(const int axis, NormalizeAxis(c.input(0).IntAt(0), shape.rank()));
  if (parts > shape.dim(axis))
    return InvalidArgument("axis %d of %v cannot be split in %d", axis, shape, parts);
  const Coordinates entries(c.input(1));
  RETURN_IF_ERROR(CheckRange(entries.Column(axis), shape.dim(axis), "the split axis of indices"));

  // The first parts are longer by one, if the axis does not divide evenly.
  Ints starts = {0};
  for (int part = 0; part < parts; ++part)
    starts.push_back(starts.back() + CeilDiv(shape.dim(axis) - part, parts));
  std::vector<Selection> pieces(parts, {Coordinates(shape.rank())});
  for (int64_t i = 0; i < entries.size(); ++i) {
    const auto part = std::ranges::upper_bound(starts, entries[i][axis]) - starts.begin() - 1;
    pieces[part].coordinates.Append(entries[i])[axis] -= starts[part];
    pieces[part].entries.push_back(i);
  }
  for (int part = 0; part < parts; ++part) {
    const Shape own = shape.WithDim(axis, starts[part + 1] - starts[part]);
    RETURN_IF_ERROR(pieces[part].Output(c, c.input(2), own, part, parts));
  }
  return absl::OkStatus();
}

absl::Status Concat(KernelContext& c) {
  const int parts = c.num_inputs() / 3;
  ASSIGN_OR_RETURN(Shape joined, DenseShape(c.input(2 * parts)));
  ASSIGN_OR_RETURN(const int axis, NormalizeAxis(c.attr("concat_dim").integer(), joined.rank()));
  joined.set_dim(axis, 0);
  Coordinates all(joined.rank());
  std::vector<Tensor> values;
  for (int part = 0; part < parts; ++part) {
    ASSIGN_OR_RETURN(const Shape shape, DenseShape(c.input(2 * parts + part)));
    if (shape.WithoutDim(axis) != joined.WithoutDim(axis)) {
      return InvalidArgument("shapes[%d] = %v must match the first off axis %d", part, shape, axis);
    }
    const Coordinates entries(c.input(part));
    for (int64_t i = 0; i < entries.size(); ++i) all.Append(entries[i])[axis] += joined.dim(axis);
    joined.set_dim(axis, AddDims(joined.dim(axis), shape.dim(axis)));
    values.push_back(c.input(parts + part));
  }
  ASSIGN_OR_RETURN(const Tensor all_values, JoinFlat(c.output_dtype(1), values));
  const Ints order = all.SortedOrder();
  return Selection{all.Rows(order), order}.Output(c, all_values, joined);
}

}  // namespace

void RegisterSparseSliceKernels(KernelRegistry& kernels) {
  kernels.Add("SparseSlice", Slice, Outputs::kSetByKernel);
  kernels.Add("SparseSliceGrad", SliceGrad);
  kernels.Add("SparseSplit", Split, Outputs::kSetByKernel);
  kernels.Add("SparseConcat", Concat, Outputs::kSetByKernel);
}

}  // namespace runnel
