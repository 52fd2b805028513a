#include "common_runtime/passes/gather_from_weights.h"

#include "absl/container/flat_hash_set.h"
#include "common_runtime/graph/calls.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/ops/gather_ops.h"
#include "framework/weights/weight.h"

namespace runnel {
namespace {

const Weight* WeightOf(const Edge& edge) {
  const Literal* literal = ConstantLiteral(edge);
  return literal != nullptr ? literal->weight.get() : nullptr;
}

bool GathersRows(const Node& node) {
  if (node.Is("Gather")) return true;
  const Tensor* axis = node.Is("GatherV2") ? ConstantValue(node.inputs[2]) : nullptr;
  return axis != nullptr && axis->rank() == 0 && axis->IntAt(0) == 0 &&
         node.attrs["batch_dims"].integer() == 0;
}

}  // namespace

void GatherFromWeights(Region& region, const PassContext& context) {
  // A smaller table keeps its plain copy, which costs little and lets its lookups be compiled.
  constexpr int64_t kLeastElements = 1 << 18;
  // A GPU keeps a plain copy of the table in its own memory anyway.
  if (context.device.accelerator != nullptr) return;
  absl::flat_hash_set<const Weight*> multiplied;
  ForEachRegion(region, [&](const Region& current) {
    for (const Node* node : current.graph.nodes()) {
      if (node->num_inputs() > 1 && IsContraction(node->op))
        multiplied.insert(WeightOf(node->inputs[1]));
    }
  });
  ForEachRegion(region, [&](Region& current) {
    for (Node* node : current.graph.nodes()) {
      const Weight* table = GathersRows(*node) ? WeightOf(node->inputs[0]) : nullptr;
      if (table == nullptr || table->size() < kLeastElements ||
          (table->narrow() == nullptr && !multiplied.contains(table) && !table->is_packed()))
        continue;
      GraphBuilder(current.graph, context.ops, node)
          .Rewrite(*node, kGatherFromWeightOp, {node->inputs[0], node->inputs[1]}, {});
    }
  });
}

}  // namespace runnel
