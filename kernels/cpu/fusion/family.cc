#include "kernels/cpu/fusion/family.h"

#include <algorithm>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/fused_calls.h"
#include "kernels/cpu/fusion/fused_plan.h"
#include "kernels/fusion/fused_call_kernel.h"

namespace runnel {
namespace fusion {
namespace {

using Inputs = std::span<const Tensor* const>;

// Compiled code provides the output's memory.
absl::Status AllocateUnlessLent(KernelContext& c, const Shape& shape) {
  const Tensor& output = c.output(0);
  const bool is_lent = output.has_value() && output.is_borrowed() && output.shape() == shape;
  return is_lent ? absl::OkStatus() : c.AllocateOutput(0, shape);
}

Shortcut ReturnDims(const Shape& shape) {
  if (std::ranges::any_of(shape.dims(), [](int64_t size) { return size > INT32_MAX; }))
    return nullptr;
  return [shape](Inputs /*inputs*/, KernelContext& c) -> absl::Status {
    RETURN_IF_ERROR(AllocateUnlessLent(c, {shape.rank()}));
    VisitType<int32_t, int64_t>(c.output_dtype(0), [&]<typename T>() {
      std::ranges::copy(shape.dims(), c.output(0).data<T>());
    });
    return absl::OkStatus();
  };
}

Shortcut FindOnCpu(const Node& node, const Trace& trace) {
  const Shape& shape = *trace.shape;
  if (node.regions[0]->results()[0].node->Is("Shape")) return ReturnDims(shape);
  if (trace.expression == nullptr || trace.uses_device) return nullptr;
  const std::shared_ptr<const FusedPlan> plan =
      node.Is(kAttentionOp)
          ? PlanAttention(*trace.expression, shape.num_elements(), PrecisionOf(node.attrs))
          : PlanNormalization(*trace.expression, shape.num_elements());
  if (plan == nullptr) return nullptr;
  return [plan, shape](Inputs inputs, KernelContext& c) -> absl::Status {
    RETURN_IF_ERROR(AllocateUnlessLent(c, shape));
    return plan->Run(inputs, c.output(0), c.workers(), c.buffers());
  };
}

}  // namespace
}  // namespace fusion

void RegisterFusionFamily(KernelRegistry& kernels) {
  for (const std::string_view op : {kAttentionOp, kNormalizationOp, kShapeOfOp}) {
    kernels.AddFactory(
        op, [](const Node& node) { return fusion::MakeFusedCallKernel(node, fusion::FindOnCpu); });
  }
}

}  // namespace runnel
