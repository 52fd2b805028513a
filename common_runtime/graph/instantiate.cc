#include "common_runtime/graph/instantiate.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"

namespace runnel {
namespace {

absl::StatusOr<AttrMap> Substitute(const AttrMap& attrs, const AttrMap& values) {
  AttrMap result = attrs;
  for (const auto& [name, value] : attrs) {
    if (value.kind() == AttrKind::kPlaceholder) {
      const AttrValue* given = values.Find(value.text());
      if (given == nullptr) return InvalidArgument("attribute '%s' has no value", value.text());
      result.Set(name, *given);
    } else if (value.kind() == AttrKind::kFunction) {
      std::vector<FunctionRef> functions(value.functions().begin(), value.functions().end());
      for (FunctionRef& function : functions) {
        ASSIGN_OR_RETURN(function.attrs, Substitute(function.attrs, values));
      }
      result.Set(name, value.is_list() ? AttrValue(functions) : AttrValue(functions.front()));
    }
  }
  return result;
}

bool RunsForItsOwnSake(const Node& node) {
  return node.def != nullptr && (node.def->effect == Effect::kWrites ||
                                 (node.def->effect == Effect::kOfCallees && node.def->is_stateful));
}

class Instantiation {
 public:
  Instantiation(const FunctionLibrary& library, const Function& function, AttrMap attrs,
                Region& region)
      : library_(library), function_(function), attrs_(std::move(attrs)), region_(region) {}

  absl::Status Build() {
    RETURN_IF_ERROR(CompleteAttrs(function_.signature, attrs_));
    RETURN_IF_ERROR(AddArguments());
    std::vector<Node*> control_results;
    for (const NodeDef& def : function_.nodes) {
      Node* node = region_.graph.Add(def.name, def.op);
      if (!nodes_.emplace(def.name, node).second)
        return InvalidArgument("two nodes are named '%s'", def.name);
      node->function = function_.name();
      node->device = def.device;
      ASSIGN_OR_RETURN(node->attrs, Substitute(def.attrs, attrs_));
      Resolve(*node, library_.FindOp(node->op));
      if (RunsForItsOwnSake(*node)) control_results.push_back(node);
    }
    for (const NodeDef& def : function_.nodes) {
      Node& node = *nodes_[def.name];
      for (const std::string& input : def.inputs) {
        if (const absl::Status status = AddInput(input, node); !status.ok())
          return WithContext(status, absl::StrCat("node '", def.name, "'"));
      }
    }
    SetResults(region_, {}, std::move(control_results));
    for (const auto& [name, node] : function_.control_results)
      RETURN_IF_ERROR(AddInput("^" + node, *region_.sink));
    return AddResults();
  }

 private:
  absl::Status AddArguments() {
    for (const ArgDef& arg : function_.signature.inputs) {
      std::vector<DataType> types;
      RETURN_IF_ERROR(AppendArgTypes(arg, attrs_, types));
      std::vector<Node*>& nodes = arguments_[arg.name];
      for (const DataType dtype : types) nodes.push_back(AddArgument(region_, arg.name, dtype));
    }
    return absl::OkStatus();
  }

  absl::Status AddResults() {
    Node& sink = *region_.sink;
    for (const ArgDef& arg : function_.signature.outputs) {
      const auto tensor = function_.results.find(arg.name);
      if (tensor == function_.results.end())
        return InvalidArgument("output '%s' has no value", arg.name);
      RETURN_IF_ERROR(AppendArgTypes(arg, attrs_, sink.input_types));
      RETURN_IF_ERROR(AddInput(tensor->second, sink));
      const auto matches = [](const Edge& edge, DataType dtype) {
        return !edge.node->status.ok() || edge.dtype() == dtype;
      };
      if (sink.inputs.size() != sink.input_types.size() ||
          !std::equal(sink.inputs.rbegin(), sink.inputs.rbegin() + ArgLength(arg, attrs_),
                      sink.input_types.rbegin(), matches)) {
        return InvalidArgument("'%s' does not have the dtype of output '%s'", tensor->second,
                               arg.name);
      }
    }
    return absl::OkStatus();
  }

  // The tensors that "argument" or "node:output_arg" stands for.
  absl::StatusOr<std::vector<Edge>> FindTensors(std::string_view name,
                                                std::string_view output) const {
    std::vector<Edge> edges;
    if (const auto argument = arguments_.find(name);
        output.empty() && argument != arguments_.end()) {
      for (Node* node : argument->second) edges.push_back(node->output());
      return edges;
    }
    const auto found = nodes_.find(name);
    if (found == nodes_.end())
      return InvalidArgument("there is no argument or node named '%s'", name);
    Node& node = *found->second;
    int first = 0;
    for (const ArgDef& arg : node.def->outputs) {
      const int length = ArgLength(arg, node.attrs);
      if (arg.name == output) {
        for (int i = 0; i < length; ++i) edges.push_back(node.output(first + i));
        return edges;
      }
      first += length;
    }
    return InvalidArgument("node '%s' (%s) has no output '%s'", name, node.op, output);
  }

  absl::Status AddInput(std::string_view input, Node& node) const {
    if (absl::ConsumePrefix(&input, "^")) {
      if (const auto found = nodes_.find(input); found != nodes_.end()) {
        node.control_inputs.push_back(found->second);
      } else if (!arguments_.contains(input)) {
        return InvalidArgument("there is no argument or node named '%s'", input);
      }
      return absl::OkStatus();
    }
    std::vector<std::string_view> parts = absl::StrSplit(input, absl::MaxSplits(':', 2));
    if (parts.size() == 2 && arguments_.contains(parts[0]) && !nodes_.contains(parts[0]))
      parts.insert(parts.begin() + 1, "");
    parts.resize(3);
    if (const auto found = nodes_.find(parts[0]);
        !parts[1].empty() && found != nodes_.end() && !found->second->status.ok()) {
      // A faulty node's outputs are unknown, so any edge will do: whatever needs one fails with
      // that node's status.
      node.inputs.push_back(found->second->output());
      return absl::OkStatus();
    }
    if (parts[1].empty() && !arguments_.contains(parts[0]))
      return InvalidArgument("there is no argument named '%s'", parts[0]);
    ASSIGN_OR_RETURN(const std::vector<Edge> edges, FindTensors(parts[0], parts[1]));
    size_t index = 0;
    if (parts[2].empty()) {
      node.inputs.insert(node.inputs.end(), edges.begin(), edges.end());
    } else if (absl::SimpleAtoi(parts[2], &index) && index < edges.size()) {
      node.inputs.push_back(edges[index]);
    } else {
      return InvalidArgument("there is no tensor '%s'", input);
    }
    return absl::OkStatus();
  }

  const FunctionLibrary& library_;
  const Function& function_;
  AttrMap attrs_;
  Region& region_;
  absl::flat_hash_map<std::string_view, std::vector<Node*>> arguments_;
  absl::flat_hash_map<std::string_view, Node*> nodes_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Region>> Instantiate(const FunctionLibrary& library,
                                                    const FunctionRef& reference) {
  const Function* function = library.Find(reference.name);
  if (function == nullptr) return NotFound("the graph has no function named '%s'", reference.name);
  auto region = std::make_unique<Region>();
  region->name = reference.name;
  RETURN_IF_ERROR(WithContext(Instantiation(library, *function, reference.attrs, *region).Build(),
                              absl::StrCat("function '", reference.name, "'")));
  return region;
}

}  // namespace runnel
