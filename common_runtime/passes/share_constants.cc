#include "common_runtime/passes/share_constants.h"

#include "common_runtime/graph/calls.h"
#include "framework/graph_builder.h"
#include "framework/weights/weight_store.h"

namespace runnel {

void ShareConstants(Region& region, WeightStore& weights) {
  ForEachRegion(region, [&](Region& current) {
    for (Node* node : current.graph.nodes()) {
      const Tensor* value = node->Is("Const") ? ConstantValue(node->output()) : nullptr;
      if (value == nullptr) continue;
      const Tensor shared = weights.Deduplicate(*value);
      if (shared.data() != value->data()) node->attrs.Set("value", Literal::Of(shared));
    }
  });
}

}  // namespace runnel
