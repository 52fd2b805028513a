#include "common_runtime/executor/plan.h"

namespace runnel {

std::vector<int> ShapeValueInputs(const Node& node) {
  std::vector<int> inputs;
  for (const int index : node.def->shape_values)
    inputs.push_back(index < 0 ? index + node.num_inputs() : index);
  return inputs;
}

}  // namespace runnel
