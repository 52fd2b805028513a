#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/sparse/arithmetic_ops.h"
#include "kernels/cpu/grouping/row_folds.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/simd/reduce_loops.h"
#include "kernels/cpu/sparse/coordinates.h"
#include "kernels/cpu/sparse/family.h"

namespace runnel {

namespace {

template <Fold kFold>
absl::Status ReduceToDense(KernelContext& c) {
  const auto& [result, axes] = c.plan<SparseReductionPlan>();
  const Ints offsets = Coordinates(c.input(0)).Columns(axes).Offsets(result.Strides());
  const int64_t size = c.output(0).size();
  // This is the code that TensorFlow gives.
  if (const absl::Status status = CheckRange(offsets, size, "the place of entry"); !status.ok())
    return absl::InternalError(status.message());
  ReduceGroups(kFold, c.input(1), offsets, c.output(0).View({size}), c.workers());
  return absl::OkStatus();
}

template <Fold kFold>
absl::Status ReduceToSparse(KernelContext& c) {
  const auto& [result, axes] = c.plan<SparseReductionPlan>();
  const Groups groups = Group(Coordinates(c.input(0)).Columns(axes));
  RETURN_IF_ERROR(groups.keys.Output(c, 0));
  RETURN_IF_ERROR(c.AllocateOutput(1, {groups.keys.size()}));
  ReduceGroups(kFold, c.input(1), groups.ids, c.output(1), c.workers());
  return OutputInts(c, 2, result.dims());
}

// The results are in row-major order, whatever the order of the entries.
absl::Status Softmax(KernelContext& c) {
  RETURN_IF_ERROR(DenseShape(c.input(2)).status());
  const Coordinates entries(c.input(0));
  const Ints order = entries.SortedOrder();
  RETURN_IF_ERROR(OutputRows(c, 0, c.input(1), order));
  Tensor& out = c.output(0);
  const SoftmaxLoop softmax = FindSoftmaxLoop(out.dtype());
  const Groups rows = Group(entries.Rows(order).Columns(Iota(entries.rank() - 1)));
  ForEachRun(rows.ids, [&](int64_t begin, int64_t end) {
    char* row = out.data<char>() + begin * ElementSize(out.dtype());
    softmax(row, row, 1, end - begin, /*logarithm=*/false);
  });
  return absl::OkStatus();
}

}  // namespace

void RegisterSparseReductionKernels(KernelRegistry& kernels) {
  kernels.Add("SparseReduceSum", ReduceToDense<Fold::kSum>);
  kernels.Add("SparseReduceMax", ReduceToDense<Fold::kMax>);
  kernels.Add("SparseReduceSumSparse", ReduceToSparse<Fold::kSum>, Outputs::kSetByKernel);
  kernels.Add("SparseReduceMaxSparse", ReduceToSparse<Fold::kMax>, Outputs::kSetByKernel);
  kernels.Add("SparseSoftmax", Softmax, Outputs::kSetByKernel);
}

}  // namespace runnel
