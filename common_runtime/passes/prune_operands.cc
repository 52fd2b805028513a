#include "common_runtime/passes/prune_operands.h"

#include <numeric>
#include <vector>

#include "common_runtime/graph/order.h"
#include "common_runtime/passes/operands.h"

namespace runnel {
namespace {

template <typename T>
void KeepMarked(std::vector<T>& values, const std::vector<bool>& marks, size_t first = 0) {
  size_t kept = first;
  for (size_t i = 0; i < marks.size(); ++i) {
    if (marks[i]) values[kept++] = values[first + i];
  }
  values.resize(kept);
}

// Marks the operands that a region's effects and its wanted results depend on.
void MarkOperands(const Region& region, const CallLayout& layout, const std::vector<bool>* wanted,
                  std::vector<bool>& operands) {
  std::vector<Node*> roots = region.sink->control_inputs;
  for (size_t i = 0; i < region.results().size(); ++i) {
    if (wanted == nullptr || (*wanted)[i]) roots.push_back(region.results()[i].node);
  }
  for (const Node* node : Ancestors(region.graph, roots)) {
    if (node->Is(kArgumentOp) && node->id >= layout.first_argument)
      operands[node->id - layout.first_argument] = true;
  }
}

// Drops a calling node's unused operands and results. `outputs` marks the results that are used,
// and on return those that are kept.
void PruneNode(Node& node, const CallLayout& layout, std::vector<bool>& outputs) {
  std::vector<bool> operands(layout.Operands(node));
  // An operand from a Switch is kept, since a control edge cannot select one side of a Switch.
  for (size_t i = 0; i < operands.size(); ++i)
    operands[i] = node.inputs[layout.first_input + i].node->Is("Switch");
  const auto is_condition = [&](int callee) { return layout.is_loop() && callee != layout.body; };
  for (bool settled = false; !settled;) {
    for (int callee = 0; callee < std::ssize(node.regions); ++callee) {
      MarkOperands(*node.regions[callee], layout, is_condition(callee) ? nullptr : &outputs,
                   operands);
    }
    if (!layout.is_loop()) break;
    for (size_t i = 0; i < operands.size(); ++i) operands[i] = operands[i] || outputs[i];
    settled = std::exchange(outputs, operands) == operands;
  }
  for (int callee = 0; callee < std::ssize(node.regions); ++callee) {
    Region& region = *node.regions[callee];
    if (!is_condition(callee)) KeepMarked(region.sink->inputs, outputs);
    KeepMarked(region.arguments, operands, layout.first_argument);
    Prune(region);
  }
  // The producer of a dropped operand still runs, since it may write or fail.
  std::vector<Node*> dropped;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (!operands[i]) dropped.push_back(node.inputs[layout.first_input + i].node);
  }
  node.AddControlInputs(dropped);
  KeepMarked(node.inputs, operands, layout.first_input);
  KeepMarked(node.output_types, outputs);
  UpdateCallTypes(node);
}

}  // namespace

void PruneOperands(Region& region, const PassContext& /*context*/) {
  // The uses are indexed by the id of their source.
  std::vector<std::vector<Edge*>> uses(region.graph.size());
  for (int id = region.graph.size() - 1; id >= 0; --id) {
    Node& node = *region.graph.node(id);
    if (const std::optional<CallLayout> layout = ExpandedCall(node)) {
      std::vector<bool> outputs(node.num_outputs());
      for (const Edge* use : uses[id]) outputs[use->index] = true;
      PruneNode(node, *layout, outputs);
      std::vector<int> kept_before(outputs.size());
      std::exclusive_scan(outputs.begin(), outputs.end(), kept_before.begin(), 0);
      for (Edge* use : uses[id]) use->index = kept_before[use->index];
    }
    for (Edge& input : node.inputs) uses[input.node->id].push_back(&input);
  }
}

}  // namespace runnel
