#include "common_runtime/passes/forward_invariants.h"

#include "common_runtime/graph/order.h"
#include "common_runtime/passes/operands.h"

namespace runnel {

void ForwardInvariants(Region& region, const PassContext& /*context*/) {
  const std::vector<bool> conditional = ConditionalNodes(region.graph);
  for (Node* node : region.graph.nodes()) {
    for (Edge& input : node->inputs) {
      Node& loop = *input.node;
      const std::optional<CallLayout> layout =
          conditional[loop.id] ? std::nullopt : ExpandedCall(loop);
      if (!layout.has_value() || !layout->is_loop() || !IsInvariant(loop, *layout, input.index))
        continue;
      input = loop.inputs[layout->first_input + input.index];
      node->AddControlInput(&loop);
    }
  }
}

}  // namespace runnel
