#include "common_runtime/legalize/ref_variables.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/strip.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/resolve.h"
#include "framework/ops/variable_ops.h"

namespace runnel {
namespace {

void ReadWhereValuesAreWanted(Node& node, Graph& graph, const OpRegistry& ops) {
  const std::vector<Edge> inputs = node.inputs;
  const auto is_ref = [](const Edge& edge) {
    return edge.node->status.ok() && IsRefOutput(*edge.node, edge.index);
  };
  for (int i = 0; i < node.num_inputs(); ++i) {
    const bool wants_ref = node.status.ok() && IsRefInput(node, i);
    if (wants_ref && !is_ref(inputs[i])) {
      node.status = InvalidArgument(
          "input %d must be a reference to a variable, but '%s' is a value", i, inputs[i].name());
    }
    if (wants_ref || !is_ref(inputs[i])) continue;
    Node* read = GraphBuilder(graph, ops, &node)
                     .AddNode("ReadVariableOp", {inputs[i]}, {{"dtype", inputs[i].dtype()}});
    node.inputs[i] = read->output();
    if (node.Is("Merge")) continue;
    // The read waits for the consumer's other inputs. A fetched variable is thus read after
    // everything else, as its user expects.
    read->control_inputs = node.control_inputs;
    for (const Edge& other : inputs) {
      if (other.node != inputs[i].node) read->AddControlInput(other.node);
    }
  }
}

// Whether the op works on a table, a queue or a reader, which a reference to a string stands for.
bool NamesResource(const OpDef& def) {
  const auto is_name = [](const ArgDef& arg) {
    return arg.is_ref && arg.type == DataType::kString;
  };
  return std::ranges::any_of(def.inputs, is_name) || std::ranges::any_of(def.outputs, is_name);
}

void PassHandles(Node& node, Graph& graph, const OpRegistry& ops) {
  GraphBuilder builder(graph, ops, &node);
  AttrMap attrs = node.attrs;
  if (node.Is("Variable") || node.Is("VariableV2")) {
    if (const Shape& shape = attrs["shape"].shape();
        shape.IsFullyKnown() && shape.num_elements() == 0)
      attrs.Set(kStartsEmptyAttr, true);
    builder.Rewrite(node, "VarHandleOp", {}, attrs);
  } else if (node.Is("IsVariableInitialized")) {
    builder.Rewrite(node, "VarIsInitializedOp", node.inputs);
  } else if (const OpDef* handle_form = ops.Find(HandleFormOf(node.op))) {
    node.op = handle_form->name;
    Resolve(node, handle_form);
  } else if (NamesResource(*node.def)) {
    node.op += "V2";
    Resolve(node, ops.Find(node.op));
    // As in TensorFlow, a dense table that has no deleted_key is an error.
    if (node.inputs.size() != node.input_types.size()) node.status = CheckInputs(node);
  } else {
    node.op = std::string(absl::StripPrefix(node.op, "Ref"));
    node.attrs.Set("T", DataType::kResource);
    Resolve(node, ops.Find(node.op));
  }
}

// A temporary variable holds its name until it is destroyed.
void NameTemporaries(const std::vector<Node*>& nodes) {
  std::map<std::string, int> holders;
  for (const Node* node : nodes) {
    if (node->Is("DestroyTemporaryVariable")) --holders[node->attrs["var_name"].text()];
  }
  for (Node* node : nodes) {
    if (!node->Is("TemporaryVariable")) continue;
    if (node->attrs["var_name"].text().empty()) node->attrs.Set("var_name", node->name);
    const std::string& name = node->attrs["var_name"].text();
    if (++holders[name] > 1)
      node->status = AlreadyExists("temporary variable '%s' exists already", name);
  }
}

bool UsesRefs(const Node* node) {
  return node->status.ok() && node->def != nullptr &&
         (std::ranges::any_of(node->def->inputs, &ArgDef::is_ref) ||
          std::ranges::any_of(node->def->outputs, &ArgDef::is_ref));
}

}  // namespace

void LowerRefVariables(Region& region, const OpRegistry& ops) {
  const std::vector<Node*> nodes = region.graph.nodes();
  if (std::ranges::none_of(nodes, UsesRefs)) return;
  NameTemporaries(nodes);
  for (Node* node : nodes) ReadWhereValuesAreWanted(*node, region.graph, ops);
  for (Node* node : nodes) {
    if (UsesRefs(node)) PassHandles(*node, region.graph, ops);
  }
}

}  // namespace runnel
