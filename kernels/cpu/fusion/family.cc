#include "kernels/cpu/fusion/family.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "framework/errors.h"
#include "framework/graph.h"
#include "framework/kernel_registry.h"
#include "framework/ops/fused_calls.h"
#include "kernels/cpu/fusion/fused_plan.h"
#include "kernels/cpu/fusion/trace.h"

namespace runnel::fusion {
namespace {

class ShapeOf final : public FusedPlan {
 public:
  explicit ShapeOf(Shape shape) : shape_(std::move(shape)) {}

  absl::Status Run(std::span<const Tensor* const> /*inputs*/, Tensor& output, Workers& /*workers*/,
                   BufferPool& /*buffers*/) const override {
    VisitType<int32_t, int64_t>(
        output.dtype(), [&]<typename T>() { std::ranges::copy(shape_.dims(), output.data<T>()); });
    return absl::OkStatus();
  }

 private:
  const Shape shape_;
};

// A frame's plan, with what it was made for.
struct State {
  bool IsCurrent() const {
    return is_planned && std::ranges::equal(inputs, input_shapes, {}, &Tensor::shape) &&
           std::ranges::all_of(values, [&](const auto& value) {
             return inputs[value.first]->bytes() == value.second;
           });
  }

  std::vector<const Tensor*> inputs;
  bool is_planned = false;
  std::vector<Shape> input_shapes;
  std::vector<std::pair<int, std::string>> values;
  Shape output_shape;
  std::shared_ptr<const FusedPlan> plan;  // Null if the definition must run.
};

class FusedCallKernel final : public Kernel {
 public:
  explicit FusedCallKernel(const Node& node) : Kernel(Outputs::kSetByKernel), node_(node) {}

  absl::Status Run(KernelContext& c) const override {
    auto& state = c.state<State>();
    state.inputs.resize(c.num_inputs());
    for (int i = 0; i < c.num_inputs(); ++i) state.inputs[i] = &c.input(i);
    if (!state.IsCurrent()) Replan(state);
    if (state.plan == nullptr) return CallDefinition(c);
    // Compiled code provides the output's memory.
    if (!c.output(0).has_value() || !c.output(0).is_borrowed() ||
        c.output(0).shape() != state.output_shape)
      RETURN_IF_ERROR(c.AllocateOutput(0, state.output_shape));
    return state.plan->Run(state.inputs, c.output(0), c.workers(), c.buffers());
  }

 private:
  void Replan(State& state) const {
    state = {.inputs = std::move(state.inputs)};
    const Region* definition = node_.regions[0].get();
    if (definition == nullptr || !definition->status.ok()) return;
    const Trace trace = TraceDefinition(*definition, state.inputs);
    for (const Tensor* input : state.inputs) state.input_shapes.push_back(input->shape());
    for (const int index : trace.inputs_read)
      state.values.emplace_back(index, state.inputs[index]->bytes());
    if (trace.shape.has_value() && definition->results()[0].node->Is("Shape")) {
      state.output_shape = {trace.shape->rank()};
      const auto fits = [](int64_t size) { return size <= INT32_MAX; };
      if (std::ranges::all_of(trace.shape->dims(), fits))
        state.plan = std::make_shared<ShapeOf>(*trace.shape);
    } else if (trace.shape.has_value() && trace.expression != nullptr) {
      state.output_shape = *trace.shape;
      const int64_t size = trace.shape->num_elements();
      state.plan = node_.Is(kAttentionOp)
                       ? PlanAttention(*trace.expression, size, PrecisionOf(node_.attrs))
                       : PlanNormalization(*trace.expression, size);
    }
    state.is_planned = true;
  }

  static absl::Status CallDefinition(KernelContext& c) {
    std::vector<Tensor> tensors(c.num_inputs() + c.num_outputs());
    for (int i = 0; i < c.num_inputs(); ++i) tensors[i] = c.TakeInput(i);
    // A definition is none of the model's functions, so it must not count against their depth.
    --c.run().call_depth;
    absl::Status status = c.function(0).Call(c.run(), std::span(tensors).first(c.num_inputs()),
                                             FunctionRunner::Arguments::kConsume,
                                             std::span(tensors).last(c.num_outputs()));
    ++c.run().call_depth;
    for (int i = 0; i < c.num_outputs(); ++i) c.output(i) = std::move(tensors[c.num_inputs() + i]);
    return status;
  }

  const Node& node_;
};

}  // namespace
}  // namespace runnel::fusion

namespace runnel {

void RegisterFusionFamily(KernelRegistry& kernels) {
  for (const std::string_view op : {kAttentionOp, kNormalizationOp, kShapeOfOp}) {
    kernels.AddFactory(op, [](const Node& node) -> std::unique_ptr<Kernel> {
      return node.regions.size() == 1 ? std::make_unique<fusion::FusedCallKernel>(node) : nullptr;
    });
  }
}

}  // namespace runnel
