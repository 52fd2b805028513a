#include "common_runtime/formats/object_graph.h"

#include <algorithm>

#include "common_runtime/formats/message.h"
#include "framework/base/errors.h"
#include "framework/proto/saved_model.pb.h"

namespace runnel {

ObjectGraph ObjectGraph::FromProto(const proto::SavedObjectGraph& message, const GraphDef& graph) {
  ObjectGraph objects;
  for (const auto& object : message.nodes()) {
    auto& children = objects.children.emplace_back();
    for (const auto& child : object.children())
      children.emplace_back(child.local_name(), child.node_id());
  }
  std::map<std::string_view, const proto::SavedObjectGraph::Function*> functions;
  for (const auto& entry : message.concrete_functions()) functions[entry.key()] = &entry.value();
  for (const NodeDef& node : graph.nodes) {
    const std::span<const FunctionRef> callees = node.attrs["f"].functions();
    const auto function = functions.find(callees.empty() ? node.op : callees.front().name);
    if (function == functions.end()) continue;
    // A call's last data inputs are what its function captures.
    const auto& bound = function->second->bound_inputs();
    const auto end =
        std::ranges::find_if(node.inputs, [](const auto& input) { return input.starts_with('^'); });
    if (end - node.inputs.begin() < bound.size()) continue;
    for (int i = 0; i < bound.size(); ++i) objects.captures[end[i - bound.size()]] = bound[i];
  }
  return objects;
}

absl::StatusOr<std::map<int, std::string>> ObjectGraph::CheckpointKeys(
    std::string_view description) const {
  proto::CheckpointObjectGraph stored;
  RETURN_IF_ERROR(ParseBinary(description, "the checkpoint's list of objects", stored));
  std::map<int, std::string> keys;
  std::vector<bool> seen(children.size());
  std::vector<std::pair<int, int>> pairs = {{0, 0}};
  for (size_t next = 0; next < pairs.size(); ++next) {
    const auto [id, stored_id] = pairs[next];
    if (id < 0 || id >= std::ssize(children) || stored_id < 0 || stored_id >= stored.nodes_size())
      return DataLoss("the model or its checkpoint refers to an object that it does not describe");
    if (seen[id]) continue;
    seen[id] = true;
    for (const auto& attribute : stored.nodes(stored_id).attributes()) {
      if (attribute.name() == "VARIABLE_VALUE") keys[id] = attribute.checkpoint_key();
    }
    std::map<std::string_view, int> stored_children;
    for (const auto& child : stored.nodes(stored_id).children())
      stored_children[child.local_name()] = child.node_id();
    for (const auto& [name, child] : children[id]) {
      if (const auto found = stored_children.find(name); found != stored_children.end())
        pairs.emplace_back(child, found->second);
    }
  }
  return keys;
}

}  // namespace runnel
