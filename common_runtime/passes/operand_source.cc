#include "common_runtime/passes/operand_source.h"

namespace runnel {
namespace {

bool EndsNarrowRoundTrip(const Node& node) {
  if (!node.Is("Cast") || node.output_types[0] != DataType::kFloat32) return false;
  const Node& narrowing = *node.inputs[0].node;
  return narrowing.Is("Cast") && narrowing.input_types[0] == DataType::kFloat32 &&
         TypeSet{DataType::kFloat16, DataType::kBfloat16}.contains(narrowing.output_types[0]);
}

}  // namespace

OperandSource OperandSource::Of(const Edge& operand,
                                const std::vector<std::vector<Node*>>& consumers) {
  OperandSource source = {nullptr, {}, false};
  const auto pass = [&](const Node* node) {
    source.node = node;
    source.controls.insert(source.controls.end(), node->control_inputs.begin(),
                           node->control_inputs.end());
    source.is_shared |= node->id < std::ssize(consumers) && consumers[node->id].size() > 1;
  };
  pass(operand.node);
  if (EndsNarrowRoundTrip(*source.node)) {
    for (int cast = 0; cast < 2; ++cast) pass(source.node->inputs[0].node);
  }
  return source;
}

}  // namespace runnel
