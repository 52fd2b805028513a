#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/append_op.h"
#include "framework/ops/block_copy.h"
#include "kernels/common/output_views.h"
#include "kernels/cpu/block_copier.h"
#include "kernels/cpu/core_kernels.h"

namespace runnel {
namespace {

void RunCopies(KernelContext& c, const BlockCopy& copy) {
  CopyBlock(copy, copy.input == BlockCopy::kZeros ? nullptr : &c.input(copy.input),
            c.output(copy.output), c.workers());
}

absl::Status Move(KernelContext& c) {
  const auto& plan = c.plan<CopyPlan>();
  SetOutputViews(c);
  for (int i = 0; i < c.num_outputs(); ++i) {
    if (c.output(i).has_value()) continue;
    RETURN_IF_ERROR(c.AllocateOutput(i, c.output_shape(i)));
    if (plan.clears_output) Clear(c.output(i));
  }
  for (const BlockCopy& copy : plan.copies) {
    if (!IsView(c, copy)) RunCopies(c, copy);
  }
  return absl::OkStatus();
}

absl::Status Update(KernelContext& c) {
  ASSIGN_OR_RETURN(c.output(0), c.TakeWritableInput(0));
  for (const BlockCopy& copy : c.plan<CopyPlan>().copies) RunCopies(c, copy);
  return absl::OkStatus();
}

absl::Status Append(KernelContext& c) {
  RETURN_IF_ERROR(c.AllocateOutput(1, c.output_shape(1)));
  CopyElements(c.input(1), 0, c.output(1), 0, c.input(1).size());
  const int64_t rank = c.input(0).rank(), axis = (c.attr("axis").integer() + rank) % rank;
  c.output(1).data<int32_t>()[axis] += static_cast<int32_t>(c.input(2).shape().dims()[axis]);
  const auto& plan = c.plan<CopyPlan>();
  if (!plan.clears_output) return Update(c);
  RETURN_IF_ERROR(c.AllocateOutput(0, c.output_shape(0)));
  Clear(c.output(0));
  for (const BlockCopy& copy : plan.copies) RunCopies(c, copy);
  return absl::OkStatus();
}

}  // namespace

void RegisterCopyKernels(KernelRegistry& kernels) {
  for (const std::string_view op : kCopyOps) kernels.Add(op, Move, Outputs::kSetByKernel);
  for (const std::string_view op : {"TensorStridedSliceUpdate", "XlaDynamicUpdateSlice"})
    kernels.Add(op, Update, Outputs::kSetByKernel);
  kernels.Add(kAppendOp, Append, Outputs::kSetByKernel);
}

}  // namespace runnel
