#include <algorithm>
#include <cmath>
#include <string>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/grouping/segment_ops.h"
#include "kernels/cpu/grouping/family.h"
#include "kernels/cpu/grouping/row_folds.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/sparse/coordinates.h"

namespace runnel {

namespace {

template <Fold kFold, Divisor kDivisor = Divisor::kOne>
absl::Status Sorted(KernelContext& c) {
  ASSIGN_OR_RETURN(const int64_t segments, CountSortedSegments(c.input(1)));
  RETURN_IF_ERROR(c.AllocateOutput(0, c.output_shape(0).WithDim(0, segments)));
  const Ints ids = c.input(1).ToInts();
  ReduceGroups(kFold, c.input(0), ids, c.output(0), c.workers());
  DivideRows(kDivisor, ids, c.output(0));
  return absl::OkStatus();
}

template <Fold kFold>
absl::Status Unsorted(KernelContext& c) {
  FillIdentity(kFold, c.output(0));
  if (c.input(0).size() == 0) return absl::OkStatus();
  const Ints ids = c.input(1).ToInts();
  const int64_t segments = c.output(0).dim(0);
  for (size_t i = 0; i < ids.size(); ++i) {
    if (ids[i] >= segments)
      return InvalidArgument("segment_ids[%d] = %d is not in [0, %d)", i, ids[i], segments);
  }
  FoldRows(kFold, c.input(0), {.targets = ids}, c.output(0), c.workers());
  return absl::OkStatus();
}

absl::Status SumSparse(KernelContext& c, Divisor divisor) {
  const Ints indices = c.input(1).ToInts(), ids = c.input(2).ToInts();
  ASSIGN_OR_RETURN(int64_t segments, CountSortedSegments(c.input(2)));
  if (c.num_inputs() > 3) segments = c.output_shape(0).dim(0);
  RETURN_IF_ERROR(CheckRange(ids, segments, "segment_ids"));
  RETURN_IF_ERROR(CheckRange(indices, c.input(0).dim(0), "indices"));
  RETURN_IF_ERROR(OutputZeros(c, 0, c.output_shape(0).WithDim(0, segments)));
  FoldRows(Fold::kSum, c.input(0), {.targets = ids, .sources = indices}, c.output(0), c.workers());
  DivideRows(divisor, ids, c.output(0));
  return absl::OkStatus();
}

// What the forward op multiplied each row by. These ids need not be sorted.
absl::StatusOr<Tensor> Shares(Divisor divisor, IntSpan ids, const Tensor& grad) {
  ASSIGN_OR_RETURN(Tensor counts, Tensor::Allocate(DataType::kInt64, {grad.dim(0)}));
  Clear(counts);
  for (const int64_t id : ids) ++counts.data<int64_t>()[id];
  ASSIGN_OR_RETURN(Tensor shares, Tensor::Allocate(grad.dtype(), {std::ssize(ids)}));
  VisitType<float, double>(grad.dtype(), [&]<typename T>() {
    std::ranges::transform(ids, shares.data<T>(), [&](int64_t id) {
      const double count = divisor == Divisor::kOne ? 1 : counts.data<int64_t>()[id];
      return static_cast<T>(1 / (divisor == Divisor::kRootOfCount ? std::sqrt(count) : count));
    });
  });
  return shares;
}

// With a second output, the result has only the rows that `indices` name.
absl::Status SpreadGradient(KernelContext& c, Divisor divisor) {
  const Tensor& grad = c.input(0);
  int64_t rows = c.input(3).IntAt(0);
  // TensorFlow looks at no index if there are no rows.
  Ints indices = rows == 0 ? Ints() : c.input(1).ToInts();
  const Ints ids = rows == 0 ? Ints() : c.input(2).ToInts();
  RETURN_IF_ERROR(CheckRange(indices, rows, "indices"));
  RETURN_IF_ERROR(CheckRange(ids, grad.dim(0), "segment_ids"));
  if (c.num_outputs() > 1) {
    Groups groups = Group(Coordinates(std::ssize(indices), 1, indices));
    RETURN_IF_ERROR(OutputInts(c, 1, groups.keys.flat()));
    rows = groups.keys.size();
    indices = std::move(groups.ids);
  }
  RETURN_IF_ERROR(OutputZeros(c, 0, grad.shape().WithDim(0, rows)));
  if (grad.size() == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Tensor shares, Shares(divisor, ids, grad));
  AddWeightedRows(grad, {.targets = indices, .sources = ids}, shares, c.output(0), c.workers());
  return absl::OkStatus();
}

template <Divisor kDivisor>
void RegisterSparse(KernelRegistry& kernels, const std::string& name) {
  for (const char* suffix : {"", "WithNumSegments"}) {
    kernels.Add(
        name + suffix, [](KernelContext& c) { return SumSparse(c, kDivisor); },
        Outputs::kSetByKernel);
  }
  for (const char* suffix : {"Grad", "GradV2"}) {
    kernels.Add(
        name + suffix, [](KernelContext& c) { return SpreadGradient(c, kDivisor); },
        Outputs::kSetByKernel);
  }
}

}  // namespace

void RegisterSegmentKernels(KernelRegistry& kernels) {
  using enum Fold;
  kernels.Add("SegmentSum", Sorted<kSum>, Outputs::kSetByKernel);
  kernels.Add("SegmentMean", Sorted<kSum, Divisor::kCount>, Outputs::kSetByKernel);
  kernels.Add("SegmentProd", Sorted<kProd>, Outputs::kSetByKernel);
  kernels.Add("SegmentMax", Sorted<kMax>, Outputs::kSetByKernel);
  kernels.Add("SegmentMin", Sorted<kMin>, Outputs::kSetByKernel);
  kernels.Add("UnsortedSegmentSum", Unsorted<kSum>);
  kernels.Add("UnsortedSegmentProd", Unsorted<kProd>);
  kernels.Add("UnsortedSegmentMax", Unsorted<kMax>);
  kernels.Add("UnsortedSegmentMin", Unsorted<kMin>);
  RegisterSparse<Divisor::kOne>(kernels, "SparseSegmentSum");
  RegisterSparse<Divisor::kCount>(kernels, "SparseSegmentMean");
  RegisterSparse<Divisor::kRootOfCount>(kernels, "SparseSegmentSqrtN");
}

}  // namespace runnel
