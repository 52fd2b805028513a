#include "common_runtime/graph/model_graph.h"

#include <mutex>
#include <optional>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"

namespace runnel {
std::pair<std::string_view, int> SplitTensorName(std::string_view name) {
  const size_t colon = name.rfind(':');
  int index = 0;
  if (colon == std::string_view::npos || !absl::SimpleAtoi(name.substr(colon + 1), &index) ||
      index < 0 || index >= kMaxArgumentLength) {
    return {name, 0};
  }
  return {name.substr(0, colon), index};
}

absl::Status ModelGraph::Add(GraphDef def, bool sees_others) {
  const std::unique_lock lock(mutex_);
  // A client adds nodes one at a time, and must not pay for a copy of the library with each.
  std::optional<FunctionLibrary> extended;
  if (!def.functions.empty()) extended = library_;
  FunctionLibrary& library = extended.has_value() ? *extended : library_;
  for (Function& function : def.functions) RETURN_IF_ERROR(library.Add(std::move(function)));

  Graph added;
  absl::flat_hash_map<std::string_view, Node*> by_name;
  for (NodeDef& stored : def.nodes) {
    Node* node = added.Add(std::move(stored.name), std::move(stored.op));
    if (nodes_by_name_.contains(node->name) || !by_name.emplace(node->name, node).second) {
      return InvalidArgument("two nodes are named '%s'", node->name);
    }
    node->device = std::move(stored.device);
    node->attrs = std::move(stored.attrs);
    Resolve(*node, library.FindOp(node->op));
  }
  for (Node* node : added.nodes()) {
    for (std::string_view input : def.nodes[node->id].inputs) {
      const bool is_control = absl::ConsumePrefix(&input, "^");
      const auto [name, index] = is_control ? std::pair(input, 0) : SplitTensorName(input);
      const auto& names = sees_others && !by_name.contains(name) ? nodes_by_name_ : by_name;
      const auto source = names.find(name);
      if (source == names.end())
        return InvalidArgument("%s has the input '%s', but there is no such node", node->Describe(),
                               input);
      if (is_control) {
        node->control_inputs.push_back(source->second);
      } else {
        node->inputs.push_back(source->second->output(index));
      }
    }
  }
  if (extended.has_value()) library_ = *std::move(extended);
  graph_.Absorb(added);
  nodes_by_name_.merge(by_name);
  return absl::OkStatus();
}

void ModelGraph::Modify(absl::FunctionRef<void()> change) {
  const std::unique_lock lock(mutex_);
  ++revision_;
  change();
}

absl::StatusOr<FunctionLibrary> WithoutFunction(const FunctionLibrary& library,
                                                std::string_view name) {
  if (library.Find(name) == nullptr) return InvalidArgument("there is no function '%s'", name);
  FunctionLibrary others(library.ops());
  for (const auto& [other, function] : library.functions()) {
    if (other != name) RETURN_IF_ERROR(others.Add(*function));
  }
  return others;
}

absl::Status ModelGraph::ReplaceFunction(std::string_view name,
                                         std::optional<Function> replacement) {
  const std::unique_lock lock(mutex_);
  ASSIGN_OR_RETURN(FunctionLibrary library, WithoutFunction(library_, name));
  if (replacement.has_value()) RETURN_IF_ERROR(library.Add(*std::move(replacement)));
  ++revision_;
  // A node that calls a function by name points to its signature, which goes with the old library.
  for (Node* node : graph_.nodes()) {
    if (library_.Find(node->op) != nullptr) Resolve(*node, library.FindOp(node->op));
  }
  library_ = std::move(library);
  return absl::OkStatus();
}

NodeDef ExportNode(const Node& node) {
  NodeDef def = {.name = node.name, .op = node.op, .attrs = node.attrs, .device = node.device};
  for (const Edge& input : node.inputs) def.inputs.push_back(input.name());
  for (const Node* source : node.control_inputs) def.inputs.push_back("^" + source->name);
  return def;
}

GraphDef ModelGraph::Export() const {
  const std::shared_lock lock(mutex_);
  GraphDef def;
  for (const Node* node : graph_.nodes()) def.nodes.push_back(ExportNode(*node));
  for (const auto& [name, function] : library_.functions()) def.functions.push_back(*function);
  return def;
}

Node* ModelGraph::FindNode(std::string_view name) const {
  const std::shared_lock lock(mutex_);
  const auto found = nodes_by_name_.find(name);
  return found == nodes_by_name_.end() ? nullptr : found->second;
}

absl::StatusOr<Edge> ModelGraph::FindTensor(std::string_view name) const {
  const auto [node_name, index] = SplitTensorName(name);
  Node* node = FindNode(node_name);
  if (node == nullptr) return NotFound("the graph has no node named '%s'", node_name);
  if (node->status.ok() && index >= node->num_outputs()) {
    return NotFound("there is no tensor '%s': %s has %d outputs", name, node->Describe(),
                    node->num_outputs());
  }
  return node->output(index);
}

Node* ModelGraph::NodeAt(size_t position) const {
  const std::shared_lock lock(mutex_);
  return position < static_cast<size_t>(graph_.size()) ? graph_.node(static_cast<int>(position))
                                                       : nullptr;
}

}  // namespace runnel
