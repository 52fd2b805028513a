#include "common_runtime/executor/plan_builder.h"

#include <algorithm>

#include "common_runtime/executor/last_uses.h"
#include "common_runtime/executor/schedule.h"
#include "common_runtime/graph/named_functions.h"
#include "common_runtime/graph/order.h"
#include "framework/base/errors.h"
#include "framework/execution/accelerator.h"
#include "framework/weights/weight.h"

namespace runnel {
namespace {

class NestedPlan final : public PlanSource {
 public:
  explicit NestedPlan(absl::StatusOr<std::unique_ptr<Plan>> plan) : plan_(std::move(plan)) {}
  absl::StatusOr<const Plan*> Get() const override {
    RETURN_IF_ERROR(plan_.status());
    return plan_->get();
  }
  const Plan* Peek() const override { return plan_.ok() ? plan_->get() : nullptr; }

 private:
  absl::StatusOr<std::unique_ptr<Plan>> plan_;
};

class Builder {
 public:
  Builder(const Region& region, const Device& device, const LazyCallees& lazy, Plan& plan)
      : region_(region),
        device_(device),
        lazy_(lazy),
        plan_(plan),
        conditional_(ConditionalNodes(region.graph)),
        first_slot_(region.graph.size()),
        step_of_(region.graph.size()) {}

  absl::Status Build() {
    plan_.region = &region_;
    for (const Node* node : region_.graph.nodes()) {
      first_slot_[node->id] = plan_.num_slots;
      plan_.num_slots += node->num_outputs();
    }
    for (const std::vector<Node*>& group : Schedule(region_)) {
      for (const Node* node : group) {
        if (const absl::Status status = AddNode(*node); !status.ok())
          return WithContext(status, node->Describe());
      }
      if (group.size() > 1)
        plan_.steps[plan_.steps.size() - group.size()].group_size = static_cast<int>(group.size());
    }
    for (const Node* argument : region_.arguments)
      plan_.arguments.push_back(first_slot_[argument->id]);
    for (const Edge& result : region_.results()) plan_.results.push_back({SlotOf(result), false});
    FindLastUses(plan_);
    return LoadPlainWeights();
  }

 private:
  int SlotOf(const Edge& edge) const { return first_slot_[edge.node->id] + edge.index; }

  // Loads the plain elements of each weight whose slot is read. Other weights reach their kernels
  // only in packed forms.
  absl::Status LoadPlainWeights() {
    std::vector<bool> is_read(plan_.num_slots);
    for (const SlotUse& result : plan_.results) is_read[result.slot] = true;
    for (const Step& step : plan_.steps) {
      for (int i = 0; i < std::ssize(step.inputs); ++i) {
        if (!step.kernel->holds_weight(i)) is_read[step.inputs[i].slot] = true;
      }
    }
    for (auto& [slot, value, weight] : plan_.constants) {
      if (weight == nullptr || !is_read[slot]) continue;
      ASSIGN_OR_RETURN(const Tensor elements, weight->Plain());
      value = elements.View(value.shape());
    }
    return absl::OkStatus();
  }

  absl::Status AddNode(const Node& node) {
    const bool conditional = conditional_[node.id];
    if (node.def == nullptr || (node.Is("NoOp") && !conditional) || node.Is("ControlTrigger"))
      return absl::OkStatus();
    if (node.Is("Const") && !conditional) {
      const Literal& literal = node.attrs["value"].literal();
      if (literal.values.dtype() != node.output_types[0])
        return InvalidArgument("its value is %v, not %v", literal.values.dtype(),
                               node.output_types[0]);
      Tensor value = Tensor::Borrow(node.output_types[0], literal.shape, nullptr);
      if (literal.weight == nullptr) {
        ASSIGN_OR_RETURN(value, literal.Expand());
      }
      plan_.constants.push_back({first_slot_[node.id], std::move(value), literal.weight});
      return absl::OkStatus();
    }
    if (node.Is("Placeholder") || node.Is("PlaceholderV2")) {
      return InvalidArgument("it must be fed a tensor %v%v", node.output_types[0],
                             node.attrs["shape"].shape());
    }
    Step step;
    step.node = &node;
    const KernelRegistry& kernels =
        node.on_device ? device_.accelerator->kernels() : device_.kernels;
    ASSIGN_OR_RETURN(std::unique_ptr<Kernel> kernel, kernels.Create(node));
    if (auto* keeper = dynamic_cast<KernelWithFunctions*>(kernel.get())) {
      StoredFunctions functions;
      for (const FunctionRef& function : FunctionAttrs(node))
        functions.push_back(lazy_.stored(function));
      keeper->set_functions(std::move(functions));
    }
    step.kernel = std::move(kernel);
    for (const Edge& input : node.inputs) step.inputs.push_back({SlotOf(input), false});
    for (int i = 0; i < node.num_outputs(); ++i) step.outputs.push_back(first_slot_[node.id] + i);
    step.shape_values = ShapeValueInputs(node);
    const std::vector<Callee> callees = CalleesOf(node);
    for (size_t i = 0; i < callees.size(); ++i) {
      const Region* body = node.regions[i].get();
      step.callees.push_back(body == nullptr
                                 ? lazy_.called(callees[i])
                                 : std::make_shared<NestedPlan>(BuildPlan(*body, device_, lazy_)));
    }
    if (conditional)
      step.liveness = node.Is("Merge") ? Step::Liveness::kAnyInput : Step::Liveness::kAllInputs;
    for (const Node* source : node.control_inputs) {
      if (conditional_[source->id] && !source->Is("ControlTrigger"))
        step.gates.push_back(step_of_[source->id]);
    }
    step_of_[node.id] = static_cast<int>(plan_.steps.size());
    plan_.steps.push_back(std::move(step));
    return absl::OkStatus();
  }

  const Region& region_;
  const Device& device_;
  const LazyCallees& lazy_;
  Plan& plan_;
  const std::vector<bool> conditional_;
  // Both vectors are indexed by node id.
  std::vector<int> first_slot_;
  std::vector<int> step_of_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Plan>> BuildPlan(const Region& region, const Device& device,
                                                const LazyCallees& lazy) {
  RETURN_IF_ERROR(region.status);
  auto plan = std::make_unique<Plan>();
  RETURN_IF_ERROR(Builder(region, device, lazy, *plan).Build());
  return plan;
}

}  // namespace runnel
