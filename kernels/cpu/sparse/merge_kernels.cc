#include <cmath>
#include <complex>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/broadcasting.h"
#include "kernels/cpu/grouping/row_folds.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/native_types.h"
#include "kernels/cpu/sparse/coordinates.h"
#include "kernels/cpu/sparse/family.h"

namespace runnel {

namespace {

// The places where either operand has an entry, and which of them each entry is.
struct Merger {
  Coordinates places;
  Ints of_a = {}, of_b = {};
};

absl::StatusOr<Merger> Merge(const KernelContext& c) {
  const Ints shape = c.input(2).ToInts(), other = c.input(5).ToInts();
  if (shape != other) {
    return InvalidArgument("the operands' shapes %s and %s differ", FormatInts(shape),
                           FormatInts(other));
  }
  const Coordinates a(c.input(0)), b(c.input(3));
  Merger merger = {Coordinates(a.rank())};
  for (int64_t i = 0, j = 0; i < a.size() || j < b.size();) {
    const std::strong_ordering order = i == a.size()   ? std::strong_ordering::greater
                                       : j == b.size() ? std::strong_ordering::less
                                                       : CompareTuples(a[i], b[j]);
    const int64_t place = merger.places.size();
    merger.places.Append(order <= 0 ? a[i] : b[j]);
    if (order <= 0) merger.of_a.push_back(place);
    if (order >= 0) merger.of_b.push_back(place);
    i = std::ssize(merger.of_a);
    j = std::ssize(merger.of_b);
  }
  return merger;
}

// A vector of `size` zeros, but for `values` at `places`.
absl::StatusOr<Tensor> Spread(const Tensor& values, IntSpan places, int64_t size) {
  ASSIGN_OR_RETURN(Tensor spread, Tensor::Allocate(values.dtype(), {size}));
  Clear(spread);
  CopyRows(values, {.targets = places}, spread);
  return spread;
}

// The real dtypes keep their signs.
double RealOrModulus(const Tensor& tensor, int64_t index) {
  switch (tensor.dtype()) {
    case DataType::kFloat32:
      return tensor.data<float>()[index];
    case DataType::kFloat64:
      return tensor.data<double>()[index];
    case DataType::kComplex64:
      return std::abs(tensor.data<std::complex<float>>()[index]);
    case DataType::kComplex128:
      return std::abs(tensor.data<std::complex<double>>()[index]);
    default:
      return static_cast<double>(tensor.IntAt(index));
  }
}

// The threshold applies only where both operands have an entry.
absl::Status Add(KernelContext& c) {
  ASSIGN_OR_RETURN(const Merger merger, Merge(c));
  const int64_t size = merger.places.size();
  ASSIGN_OR_RETURN(const Tensor sums, Spread(c.input(1), merger.of_a, size));
  FoldRows(Fold::kSum, c.input(4), {.targets = merger.of_b}, sums, c.workers());
  Ints terms(size), kept;
  for (const int64_t place : merger.of_a) ++terms[place];
  for (const int64_t place : merger.of_b) ++terms[place];
  const double threshold = RealOrModulus(c.input(6), 0);
  for (int64_t i = 0; i < size; ++i) {
    if (terms[i] == 1 || std::abs(RealOrModulus(sums, i)) >= threshold) kept.push_back(i);
  }
  c.output(2) = c.input(2);
  RETURN_IF_ERROR(merger.places.Rows(kept).Output(c, 0));
  return OutputRows(c, 1, sums, kept);
}

absl::Status AddGrad(KernelContext& c) {
  const Coordinates sum(c.input(3));
  for (const int operand : {0, 1}) {
    const Coordinates entries(c.input(1 + operand));
    Ints targets(sum.size(), -1);
    for (int64_t i = 0, place = 0; i < entries.size() && place < sum.size();) {
      const std::strong_ordering order = CompareTuples(entries[i], sum[place]);
      if (order == 0) targets[place] = i;
      if (order <= 0) ++i;
      if (order >= 0) ++place;
    }
    Clear(c.output(operand));
    CopyRows(c.input(0), {.targets = targets}, c.output(operand));
  }
  return absl::OkStatus();
}

absl::Status Extreme(KernelContext& c, std::string_view op) {
  for (const int first : {0, 3})
    RETURN_IF_ERROR(Coordinates(c.input(first)).CheckBounds(c.input(first + 2).ToInts()));
  ASSIGN_OR_RETURN(const Merger merger, Merge(c));
  ASSIGN_OR_RETURN(c.output(1), Spread(c.input(1), merger.of_a, merger.places.size()));
  ASSIGN_OR_RETURN(const Tensor b, Spread(c.input(4), merger.of_b, merger.places.size()));
  RETURN_IF_ERROR(
      RunBinary(FindBinaryLoop(op, b.dtype()), c.output(1), b, c.output(1), c.workers()));
  return merger.places.Output(c, 0);
}

}  // namespace

void RegisterSparseMergeKernels(KernelRegistry& kernels) {
  kernels.Add("SparseAdd", Add, Outputs::kSetByKernel,
              kNativeTypes | kIntegerTypes | kComplexTypes);
  kernels.Add("SparseAddGrad", AddGrad);
  kernels.Add(
      "SparseSparseMaximum", [](KernelContext& c) { return Extreme(c, "Maximum"); },
      Outputs::kSetByKernel, kNativeTypes);
  kernels.Add(
      "SparseSparseMinimum", [](KernelContext& c) { return Extreme(c, "Minimum"); },
      Outputs::kSetByKernel, kNativeTypes);
}

}  // namespace runnel
