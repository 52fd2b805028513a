#include "common_runtime/passes/sink_constants.h"

#include "common_runtime/graph/order.h"
#include "common_runtime/passes/operands.h"

namespace runnel {

void SinkConstants(Region& region, const PassContext& /*context*/) {
  for (Node* node : region.graph.nodes()) {
    const std::optional<CallLayout> layout = ExpandedCall(*node);
    if (!layout.has_value()) continue;
    // Each argument has the node to copy in its place, or null.
    std::vector<const Node*> sources(layout->first_argument, nullptr);
    for (int i = 0; i < layout->Operands(*node); ++i) {
      const Node* source = node->inputs[layout->first_input + i].node;
      sources.push_back((source->Is("Const") || source->Is("VarHandleOp")) &&
                                IsInvariant(*node, *layout, i)
                            ? source
                            : nullptr);
    }
    for (int callee = 0; callee < std::ssize(node->regions); ++callee) {
      Region& body = *node->regions[callee];
      std::vector<Node*> copies(sources.size());
      for (Node* user : body.graph.nodes()) {
        for (int i = 0; i < user->num_inputs(); ++i) {
          // Arguments come first in a pruned region, so an argument's id is its index.
          const int argument = user->inputs[i].node->id;
          const bool keeps_invariant =
              user == body.sink && callee == layout->body && argument == layout->first_argument + i;
          if (argument >= std::ssize(sources) || sources[argument] == nullptr || keeps_invariant)
            continue;
          if (copies[argument] == nullptr)
            copies[argument] = body.graph.AddCopy(*sources[argument]);
          user->inputs[i] = copies[argument]->output();
        }
      }
      Prune(body);
    }
  }
}

}  // namespace runnel
