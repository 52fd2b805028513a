#include "common_runtime/passes/fold_shapes.h"

#include <algorithm>

#include "common_runtime/graph/calls.h"
#include "common_runtime/passes/static_shapes.h"
#include "framework/graph/graph_builder.h"

namespace runnel {

void FoldShapes(Region& region, const PassContext& context) {
  StaticShapes shapes(context.device, StaticShapes::Trust::kProofs);
  shapes.Infer(region);
  ForEachRegion(region, [&](Region& current) {
    for (Node* node : current.graph.nodes()) {
      if (node->Is("Const") || node->num_outputs() != 1) continue;
      const StaticTensor& known = shapes[node->output()];
      // Folding turns inputs into control inputs, and a control edge cannot select one side of a
      // Switch.
      const bool follows_switch = std::ranges::any_of(
          node->inputs, [](const Edge& input) { return input.node->Is("Switch"); });
      if (!known.value.has_value() || known.is_partial || follows_switch) continue;
      for (const Edge& input : node->inputs) node->AddControlInput(input.node);
      GraphBuilder(current.graph, context.ops, node).RewriteAsConstant(*node, known.value);
    }
  });
}

}  // namespace runnel
