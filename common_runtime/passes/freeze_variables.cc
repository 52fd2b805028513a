#include "common_runtime/passes/freeze_variables.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/steering_reads.h"
#include "framework/execution/variable.h"
#include "framework/graph/graph_builder.h"

namespace runnel {
namespace {

Variable* VariableOfHandle(const Node& handle, VariableTable& table) {
  return table.FindOrCreate(handle.attrs["container"].text(), handle.attrs["shared_name"].text())
      .get();
}

bool OnlyReads(const Node& node) {
  return node.Is("ReadVariableOp") || node.Is("VarIsInitializedOp") || node.Is("VariableShape") ||
         node.Is("DisableCopyOnRead");
}

// Whether the node assigns a variable the value that was read from it. Keras 3 on JAX does that to
// every variable that training would update, such as a batch normalization's statistics.
bool WritesBack(const Node& node) {
  if (!node.Is("AssignVariableOp")) return false;
  Edge value = node.inputs[1];
  while (value.node->Is("Identity") || value.node->Is("IdentityN") || value.node->Is("EnsureShape"))
    value = value.node->inputs[value.index];
  return value.node->Is("ReadVariableOp") && value.node->inputs[0] == node.inputs[0];
}

// Whether the node could bring in a handle, or a write, that the pass cannot see.
bool IsOpaque(const Node& node) {
  return std::ranges::any_of(
             node.regions,
             [](const std::unique_ptr<Region>& region) { return region == nullptr; }) ||
         (node.Is("ReadVariableOp") && node.output_types[0] == DataType::kResource);
}

// Adds the small variables on which the end of a loop may depend. A loop that treated one as a
// constant would never see the write that is meant to end it.
void AddSteeringVariables(const Region& region, VariableTable& table,
                          absl::flat_hash_set<const Variable*>& variables) {
  for (const Node* read : FindSteeringReads(region)) {
    if (!read->inputs[0].node->Is("VarHandleOp")) continue;
    const Variable* variable = VariableOfHandle(*read->inputs[0].node, table);
    if (variable->Read().value_or(Tensor()).size() <= kMostSteeringElements)
      variables.insert(variable);
  }
}

}  // namespace

void FreezeVariables(Region& region, const PassContext& context) {
  if (context.variables == nullptr) return;
  bool opaque = std::ranges::any_of(region.arguments, [](const Node* fed) {
    return fed->output_types[0] == DataType::kResource;
  });
  absl::flat_hash_set<const Variable*> escaped;
  absl::flat_hash_set<const Node*> write_backs;
  ForEachRegion(region, [&](const Region& current) {
    for (const Node* node : current.graph.nodes()) {
      opaque = opaque || IsOpaque(*node);
      if (WritesBack(*node)) {
        write_backs.insert(node);
        continue;
      }
      for (const Edge& input : node->inputs) {
        if (input.node->Is("VarHandleOp") && !OnlyReads(*node))
          escaped.insert(VariableOfHandle(*input.node, *context.variables));
      }
    }
  });
  if (opaque) return;
  if (!context.variables->is_final()) AddSteeringVariables(region, *context.variables, escaped);
  ForEachRegion(region, [&](Region& current) {
    for (Node* node : current.graph.nodes()) {
      const bool changes_nothing = OnlyReads(*node) || write_backs.contains(node);
      if (!changes_nothing || !node->inputs[0].node->Is("VarHandleOp")) continue;
      Node* handle = node->inputs[0].node;
      Variable* variable = VariableOfHandle(*handle, *context.variables);
      const std::optional<Literal> value =
          escaped.contains(variable) ? std::nullopt : variable->Freeze(context.weights);
      if (!value.has_value()) continue;
      node->AddControlInputs(handle->control_inputs);
      GraphBuilder builder(current.graph, context.ops, node);
      if (node->Is("ReadVariableOp") && value->values.dtype() == node->output_types[0]) {
        builder.RewriteAsConstant(*node, *value);
      } else if (node->Is("VariableShape")) {
        builder.Rewrite(*node, "Shape", {builder.Constant(*value)}, node->attrs);
      } else if (node->Is("VarIsInitializedOp")) {
        builder.RewriteAsConstant(*node, Tensor::Scalar(true));
      } else if (node->Is("DisableCopyOnRead")) {
        builder.RewriteAsIdentity(*node, {});
      } else if (write_backs.contains(node)) {
        node->AddControlInput(node->inputs[1].node);
        builder.RewriteAsIdentity(*node, {});
      }
    }
  });
}

}  // namespace runnel
