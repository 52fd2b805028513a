#include "common_runtime/legalize/unrestorable_variables.h"

#include <algorithm>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "common_runtime/formats/checkpoint.h"
#include "common_runtime/graph/order.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/variable_ops.h"

namespace runnel {
namespace {

bool LacksADataType(const Node* node) {
  return node->Is("RestoreV2") && !std::ranges::all_of(node->output_types, IsRestorable);
}

absl::flat_hash_set<Edge> UsedEdges(const Graph& graph) {
  absl::flat_hash_set<Edge> used;
  for (const Node* node : graph.nodes()) used.insert(node->inputs.begin(), node->inputs.end());
  return used;
}

void DropAssignments(Region& region, const OpRegistry& ops) {
  const absl::flat_hash_set<Edge> used = UsedEdges(region.graph);
  for (Node* node : region.graph.nodes()) {
    if ((!node->Is("AssignVariableOp") && !node->Is("Assign")) || used.contains(node->output()))
      continue;
    // Savers put one Identity at most between the two ops.
    Edge value = node->inputs[1];
    if (value.node->Is("Identity")) value = value.node->inputs[0];
    if (value.node->Is("RestoreV2") && !IsRestorable(value.dtype()))
      GraphBuilder(region.graph, ops, node).Rewrite(*node, "NoOp", {});
  }
}

}  // namespace

void SkipUnrestorableVariables(Region& region, const OpRegistry& ops) {
  if (std::ranges::none_of(region.graph.nodes(), LacksADataType)) return;
  DropAssignments(region, ops);
  Prune(region);
  const absl::flat_hash_set<Edge> used = UsedEdges(region.graph);
  for (Node* node : region.graph.nodes()) {
    if (!LacksADataType(node)) continue;
    const std::span<const int64_t> earlier = node->attrs[kSkippedOutputsAttr].integers();
    std::vector<int64_t> skipped(earlier.begin(), earlier.end());
    for (int i = 0; i < node->num_outputs(); ++i) {
      if (IsRestorable(node->output_types[i]) || used.contains(node->output(i))) continue;
      skipped.push_back(i);
      node->output_types[i] = DataType::kBool;
    }
    std::ranges::sort(skipped);
    node->attrs.Set("dtypes", node->output_types);
    node->attrs.Set(kSkippedOutputsAttr, skipped);
  }
}

}  // namespace runnel
