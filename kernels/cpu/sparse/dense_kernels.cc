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

absl::Status Cwise(KernelContext& c, std::string_view op) {
  const Coordinates entries(c.input(0));
  RETURN_IF_ERROR(entries.CheckBounds(c.input(2).flat<int64_t>()));
  const Tensor& dense = c.input(3);
  RETURN_IF_ERROR(
      OutputRows(c, 0, dense.View({dense.size()}), entries.BroadcastOffsets(dense.shape())));
  return RunBinary(FindBinaryLoop(op, dense.dtype()), c.input(1), c.output(0), c.output(0),
                   c.workers());
}

absl::Status DenseAdd(KernelContext& c) {
  const Coordinates entries(c.input(0));
  ASSIGN_OR_RETURN(c.output(0), c.TakeWritableInput(3));
  const Tensor& sum = c.output(0);
  RETURN_IF_ERROR(entries.CheckBounds(sum.shape().dims()));
  FoldRows(Fold::kSum, c.input(1), {.targets = entries.Offsets(sum.shape().Strides())},
           sum.View({sum.size()}), c.workers());
  return absl::OkStatus();
}

// The op's composition has removed any adjoints.
absl::Status MatMul(KernelContext& c) {
  Clear(c.output(0));
  const Tensor& b = c.input(3);
  if (c.output(0).size() == 0 || b.size() == 0) return absl::OkStatus();
  const Coordinates entries(c.input(0));
  RETURN_IF_ERROR(entries.CheckBounds(c.input(2).flat<int64_t>()));
  AddWeightedRows(b, {.targets = entries.Column(0), .sources = entries.Column(1)}, c.input(1),
                  c.output(0), c.workers());
  return absl::OkStatus();
}

}  // namespace

void RegisterSparseDenseKernels(KernelRegistry& kernels) {
  const auto add_cwise = [&](std::string_view op, KernelFunction function) {
    kernels.Add(op, function, Outputs::kSetByKernel, kNativeTypes);
  };
  add_cwise("SparseDenseCwiseAdd", [](KernelContext& c) { return Cwise(c, "Add"); });
  add_cwise("SparseDenseCwiseMul", [](KernelContext& c) { return Cwise(c, "Mul"); });
  add_cwise("SparseDenseCwiseDiv", [](KernelContext& c) { return Cwise(c, "Div"); });
  kernels.Add("SparseTensorDenseAdd", DenseAdd, Outputs::kSetByKernel);
  kernels.Add("SparseTensorDenseMatMul", MatMul, Outputs::kAllocated, kNumericTypes);
}

}  // namespace runnel
