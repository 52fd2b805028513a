#include "common_runtime/graph/import_options.h"

#include <algorithm>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"

namespace runnel {

namespace {

// The name of each node, and each scope that one is in.
absl::flat_hash_set<std::string> NamesAndScopes(const ModelGraph& graph) {
  absl::flat_hash_set<std::string> names;
  for (const Node* node : graph.Read().graph.nodes()) {
    const std::string& name = node->name;
    for (size_t end = name.find('/'); end != std::string::npos; end = name.find('/', end + 1))
      names.insert(name.substr(0, end));
    names.insert(name);
  }
  return names;
}

std::string WithFreeSuffix(const std::string& stem,
                           absl::FunctionRef<bool(const std::string&)> is_taken) {
  std::string name = stem;
  for (int suffix = 1; is_taken(name); ++suffix) name = absl::StrCat(stem, "_", suffix);
  return name;
}

class Importer {
 public:
  Importer(ModelGraph& graph, GraphDef def, const ImportOptions& options)
      : graph_(graph), def_(std::move(def)), options_(options) {}

  absl::StatusOr<Imported> Run() && {
    RETURN_IF_ERROR(ChooseNames());
    RETURN_IF_ERROR(CheckWanted());
    for (NodeDef& node : def_.nodes) {
      RETURN_IF_ERROR(Rewire(node));
      Rename(node);
    }
    RETURN_IF_ERROR(graph_.Extend(std::move(def_)));
    Imported imported;
    for (const TensorName& name : options_.wanted_outputs) {
      const auto replaced = options_.replacements.find(name);
      imported.outputs.push_back(replaced != options_.replacements.end()
                                     ? replaced->second
                                     : Find(name.first)->output(name.second));
    }
    for (const std::string& name : options_.wanted_nodes) imported.nodes.push_back(Find(name));
    for (const auto& [name, replacement] : options_.replacements) {
      const Node* node = Find(name.first);
      if (node == nullptr || (node->status.ok() && name.second >= node->num_outputs()))
        imported.unknown_replacements.push_back(name);
    }
    return imported;
  }

 private:
  Node* Find(const std::string& stored_name) const {
    const auto found = new_names_.find(stored_name);
    return found == new_names_.end() ? nullptr : graph_.FindNode(found->second);
  }

  absl::Status ChooseNames() {
    for (const NodeDef& node : def_.nodes) new_names_[node.name] = node.name;
    const std::string scope(absl::StripSuffix(options_.prefix, "/"));
    if (scope.empty() && !options_.uniquify_names) return absl::OkStatus();
    absl::flat_hash_set<std::string> taken = NamesAndScopes(graph_);
    if (!scope.empty()) {
      if (taken.contains(scope) && !options_.uniquify_prefix)
        return InvalidArgument("the graph already has nodes under the prefix '%s'", scope);
      prefix_ =
          WithFreeSuffix(scope, [&](const std::string& name) { return taken.contains(name); }) +
          "/";
      for (auto& [stored, name] : new_names_) name.insert(0, prefix_);
      return absl::OkStatus();
    }
    for (const NodeDef& node : def_.nodes) {
      if (!taken.contains(node.name)) continue;
      const std::string name = WithFreeSuffix(node.name, [&](const std::string& candidate) {
        return taken.contains(candidate) || new_names_.contains(candidate);
      });
      taken.insert(new_names_[node.name] = name);
    }
    return absl::OkStatus();
  }

  // Returns nullopt if the op is unknown.
  std::optional<int> CountOutputs(const std::string& name) const {
    const NodeDef& stored = *std::ranges::find(def_.nodes, name, &NodeDef::name);
    const auto function = std::ranges::find(def_.functions, stored.op, &Function::name);
    Node node;
    node.attrs = stored.attrs;
    Resolve(node, function != def_.functions.end() ? &function->signature
                                                   : graph_.Read().library.FindOp(stored.op));
    return node.status.ok() ? std::optional(node.num_outputs()) : std::nullopt;
  }

  absl::Status CheckWanted() const {
    for (const std::string& name : options_.wanted_nodes) {
      if (!new_names_.contains(name))
        return InvalidArgument("the GraphDef has no node '%s' to return", name);
    }
    for (const TensorName& wanted : options_.wanted_outputs) {
      const auto& [name, index] = wanted;
      if (options_.replacements.contains(wanted)) continue;
      if (!new_names_.contains(name) || index < kControlIndex ||
          index >= CountOutputs(name).value_or(kMaxArgumentLength))
        return InvalidArgument("the GraphDef has no tensor '%s:%d' to return", name, index);
    }
    return absl::OkStatus();
  }

  absl::Status Rewire(NodeDef& node) const {
    bool follows_imported_node = false;
    for (std::string& input : node.inputs) {
      const bool is_control = input.starts_with('^');
      const auto [source, index] = is_control
                                       ? std::pair(absl::StripPrefix(input, "^"), kControlIndex)
                                       : SplitTensorName(input);
      const auto replaced = options_.replacements.find({std::string(source), index});
      const auto renamed = new_names_.find(source);
      if (replaced != options_.replacements.end()) {
        const Edge& edge = replaced->second;
        input = is_control ? "^" + edge.node->name : absl::StrCat(edge.node->name, ":", edge.index);
      } else if (renamed != new_names_.end()) {
        follows_imported_node = true;
        input = is_control ? "^" + renamed->second : absl::StrCat(renamed->second, ":", index);
      } else {
        return InvalidArgument("node '%s' (%s) has the input '%s', but there is no such node",
                               node.name, node.op, input);
      }
    }
    if (follows_imported_node) return absl::OkStatus();
    for (const Node* source : options_.control_inputs) node.inputs.push_back("^" + source->name);
    return absl::OkStatus();
  }

  void Rename(NodeDef& node) const {
    node.name = new_names_.at(node.name);
    if (node.device.empty()) node.device = options_.default_device;
    if (const AttrValue* frame = node.attrs.Find("frame_name");
        frame != nullptr && node.op.ends_with("Enter"))
      node.attrs.Set("frame_name", prefix_ + frame->text());
    std::vector<std::string> colocated;
    for (const std::string& entry : node.attrs["_class"].strings()) {
      const auto renamed = new_names_.find(absl::StripPrefix(entry, "loc:@"));
      colocated.push_back(renamed == new_names_.end() ? entry : "loc:@" + renamed->second);
    }
    if (!colocated.empty()) node.attrs.Set("_class", std::move(colocated));
  }

  ModelGraph& graph_;
  GraphDef def_;
  const ImportOptions& options_;
  std::string prefix_;
  absl::flat_hash_map<std::string, std::string> new_names_;
};

}  // namespace

absl::StatusOr<Imported> ImportWithOptions(ModelGraph& graph, GraphDef def,
                                           const ImportOptions& options) {
  return Importer(graph, std::move(def), options).Run();
}

}  // namespace runnel
