#include "common_runtime/passes/inline_known_calls.h"

#include "common_runtime/graph/order.h"
#include "common_runtime/graph/splice.h"
#include "common_runtime/passes/operands.h"
#include "framework/graph/graph_builder.h"
#include "framework/tensor/branching.h"

namespace runnel {
namespace {

// Returns the one callee that `node` is sure to call, or null if only a run can tell.
Region* ChosenCallee(const Node& node, const CallLayout& layout) {
  if (layout.is_loop()) return nullptr;
  if (layout.first_input == 0) return node.regions[0].get();
  const Tensor* selector = ConstantValue(node.inputs[0]);
  if (selector == nullptr) return nullptr;
  const absl::StatusOr<int> branch =
      node.op.ends_with("If") ? IfBranch(*selector)
                              : CaseBranch(*selector, static_cast<int>(node.regions.size()));
  return branch.ok() ? node.regions[*branch].get() : nullptr;
}

}  // namespace

void InlineKnownCalls(Region& region, const PassContext& context) {
  const std::vector<bool> conditional = ConditionalNodes(region.graph);
  Replacements replacements;
  Splicer splicer(region, context.ops);
  for (Node* node : region.graph.nodes()) {
    for (Edge& input : node->inputs) input = replacements.Resolve(input);
    const std::optional<CallLayout> layout = ExpandedCall(*node);
    Region* callee =
        layout.has_value() && !conditional[node->id] ? ChosenCallee(*node, *layout) : nullptr;
    if (callee == nullptr || !callee->status.ok() || !CanSplice(*callee)) continue;
    const std::vector<Edge> operands(node->inputs.begin() + layout->first_input,
                                     node->inputs.end());
    // The regions are moved out first, since rewriting the node would free the callee while it is
    // being spliced.
    const std::vector<std::unique_ptr<Region>> callees = std::move(node->regions);
    replacements.Add(*node, splicer.Splice(*node, *callee, operands));
  }
}

}  // namespace runnel
