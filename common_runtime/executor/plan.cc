#include "common_runtime/executor/plan.h"

#include <algorithm>

namespace runnel {

bool UsesAccelerator(const Plan& plan) {
  const auto uses = [](const auto& callee) {
    return callee->Peek() != nullptr && UsesAccelerator(*callee->Peek());
  };
  return std::ranges::any_of(plan.steps, [&](const Step& step) {
    return step.node->on_device || std::ranges::any_of(step.callees, uses);
  });
}

std::vector<int> ShapeValueInputs(const Node& node) {
  std::vector<int> inputs;
  for (const int index : node.def->shape_values)
    inputs.push_back(index < 0 ? index + node.num_inputs() : index);
  return inputs;
}

}  // namespace runnel
