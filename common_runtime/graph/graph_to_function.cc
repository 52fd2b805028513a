#include "common_runtime/graph/graph_to_function.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "common_runtime/graph/unique_names.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"

namespace runnel {
namespace {

class Converter {
 public:
  explicit Converter(Function& function) : function_(function) {}

  absl::Status Convert(const Subgraph& subgraph) {
    for (const Edge& input : subgraph.inputs) {
      ASSIGN_OR_RETURN(ArgDef arg, DescribeArg(input));
      if (!input_names_.emplace(input, arg.name).second)
        return InvalidArgument("'%s' is listed twice as an input", input.name());
      input_of_node_.emplace(input.node, arg.name);
      function_.signature.inputs.push_back(std::move(arg));
    }
    std::vector<Node*> nodes = subgraph.nodes;
    std::ranges::sort(nodes, [](const Node* a, const Node* b) {
      return std::tie(a->name, a->id) < std::tie(b->name, b->id);
    });
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    for (const Node* node : nodes) {
      RETURN_IF_ERROR(WithContext(node->status, node->Describe()));
      if (node->def == nullptr)
        return InvalidArgument("%s cannot be part of a function", node->Describe());
      node_names_[node] = names_.ForNode(node->name);
    }
    for (const Node* node : nodes) RETURN_IF_ERROR(WithContext(AddNode(*node), node->Describe()));
    for (const Edge& output : subgraph.outputs) {
      ASSIGN_OR_RETURN(ArgDef arg, DescribeArg(output));
      ASSIGN_OR_RETURN(function_.results[arg.name], NameOf(output));
      function_.signature.outputs.push_back(std::move(arg));
    }
    for (const Node* node : subgraph.control_outputs) {
      if (!node_names_.contains(node))
        return InvalidArgument("control output %s is not in the function", node->Describe());
      function_.control_results[node_names_[node]] = node_names_[node];
    }
    std::ranges::sort(function_.signature.attrs, {}, &AttrDef::name);
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<ArgDef> DescribeArg(const Edge& edge) {
    if (edge.node == nullptr)
      return InvalidArgument("an input or output of the function has no node");
    ArgDef arg = {.name = names_.ForArgument(edge.node->name), .type = edge.dtype()};
    if (arg.type != DataType::kInvalid) return arg;
    const ArgDef* source =
        edge.node->def == nullptr
            ? nullptr
            : LocateArg(edge.node->def->outputs, edge.node->attrs, edge.index).arg;
    if (source == nullptr || edge.node->attrs[source->type_attr].kind() != AttrKind::kPlaceholder) {
      RETURN_IF_ERROR(WithContext(edge.node->status, edge.node->Describe()));
      return InvalidArgument("%s has no output %d", edge.node->Describe(), edge.index);
    }
    arg.type_attr = edge.node->attrs[source->type_attr].text();
    RETURN_IF_ERROR(Declare({.name = arg.type_attr, .kind = AttrKind::kType}));
    return arg;
  }

  absl::StatusOr<std::string> NameOf(const Edge& edge) {
    if (const auto input = input_names_.find(edge); input != input_names_.end())
      return input->second;
    const auto node = node_names_.find(edge.node);
    if (node == node_names_.end())
      return InvalidArgument("'%s' is neither in the function nor one of its inputs", edge.name());
    const ArgPosition position = LocateArg(edge.node->def->outputs, edge.node->attrs, edge.index);
    if (position.arg == nullptr)
      return InvalidArgument("%s has no output %d", edge.node->Describe(), edge.index);
    return absl::StrCat(node->second, ":", position.arg->name, ":", position.offset);
  }

  absl::Status AddNode(const Node& node) {
    NodeDef def = {
        .name = node_names_[&node], .op = node.op, .attrs = node.attrs, .device = node.device};
    // The colocation attribute is dropped, since it names nodes of the enclosing graph.
    def.attrs.Erase("_class");
    for (size_t i = 0; i < std::max(node.inputs.size(), node.input_types.size()); ++i) {
      if (i >= node.inputs.size() || node.inputs[i].node == nullptr)
        return InvalidArgument("input %d has no edge", i);
      ASSIGN_OR_RETURN(def.inputs.emplace_back(), NameOf(node.inputs[i]));
    }
    std::vector<std::string> controls;
    for (const Node* source : node.control_inputs) {
      const auto& names = node_names_.contains(source) ? node_names_ : input_of_node_;
      if (!names.contains(source))
        return InvalidArgument(
            "control input '%s' is neither in the function nor one of its inputs", source->name);
      controls.push_back("^" + names.at(source));
    }
    std::ranges::sort(controls);
    def.inputs.insert(def.inputs.end(), controls.begin(), std::ranges::unique(controls).begin());
    RETURN_IF_ERROR(RaisePlaceholders(node.attrs, node.def));
    function_.signature.is_stateful |= node.def->is_stateful || node.def->effect == Effect::kWrites;
    function_.nodes.push_back(std::move(def));
    return absl::OkStatus();
  }

  // Declares each placeholder in `attrs` as an attribute of the function. `def` is null within a
  // function attribute, where a placeholder is assumed to be a dtype.
  absl::Status RaisePlaceholders(const AttrMap& attrs, const OpDef* def) {
    for (const auto& [name, value] : attrs) {
      for (const FunctionRef& callee : value.functions())
        RETURN_IF_ERROR(RaisePlaceholders(callee.attrs, nullptr));
      if (value.kind() != AttrKind::kPlaceholder) continue;
      const AttrDef* declared = def == nullptr ? nullptr : def->FindAttr(name);
      if (def != nullptr && declared == nullptr)
        return InvalidArgument("attribute '%s' is a placeholder of unknown kind", name);
      RETURN_IF_ERROR(Declare({.name = value.text(),
                               .kind = declared == nullptr ? AttrKind::kType : declared->kind,
                               .is_list = declared != nullptr && declared->is_list}));
    }
    return absl::OkStatus();
  }

  absl::Status Declare(AttrDef attr) {
    const AttrDef* known = function_.signature.FindAttr(attr.name);
    if (known == nullptr) {
      function_.signature.attrs.push_back(std::move(attr));
    } else if (known->kind != attr.kind || known->is_list != attr.is_list) {
      return InvalidArgument("placeholder '%s' stands for attributes of two kinds", attr.name);
    }
    return absl::OkStatus();
  }

  Function& function_;
  UniqueNames names_;
  absl::flat_hash_map<Edge, std::string> input_names_;
  absl::flat_hash_map<const Node*, std::string> input_of_node_;
  absl::flat_hash_map<const Node*, std::string> node_names_;
};

}  // namespace

Subgraph Subgraph::Of(const Region& region) {
  Subgraph subgraph = {.nodes = region.graph.nodes(),
                       .outputs = region.sink->inputs,
                       .control_outputs = region.sink->control_inputs};
  const auto is_boundary = [](const Node* node) {
    return node->Is(kArgumentOp) || node->Is(kReturnOp);
  };
  std::erase_if(subgraph.nodes, is_boundary);
  std::erase_if(subgraph.control_outputs, is_boundary);
  for (Node* argument : region.arguments) subgraph.inputs.push_back(argument->output());
  return subgraph;
}

absl::StatusOr<Function> GraphToFunction(const std::string& name, const Subgraph& subgraph) {
  Function function;
  function.signature.name = name;
  RETURN_IF_ERROR(Converter(function).Convert(subgraph));
  return function;
}

}  // namespace runnel
