#include "common_runtime/inspection/extract.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/graph_to_function.h"
#include "common_runtime/graph/named_functions.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/graph/unique_names.h"
#include "common_runtime/legalize/legalize.h"
#include "common_runtime/loading/loader.h"
#include "common_runtime/passes/pipeline.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/variable_ops.h"
#include "framework/platform/float_mode.h"

namespace runnel {
namespace {

class Exporter {
 public:
  explicit Exporter(const FunctionLibrary& source) : source_(source), library_(source.ops()) {}

  // Copies the functions that datasets hold, unchanged, since they are not regions. They must be
  // copied before other functions are added, so that they keep their names.
  absl::Status CopyStoredFunctions(Region& region) {
    absl::Status status;
    ForEachRegion(region, [&](const Region& current) {
      for (const Node* node : current.graph.nodes()) {
        if (node->def == nullptr || !node->regions.empty()) continue;
        for (const FunctionRef& stored : FunctionAttrs(*node)) {
          for (const Function* function : ReachableFunctions(source_, stored.name))
            status.Update(library_.Add(*function));
        }
      }
    });
    return status;
  }

  // Makes a function of each region under `region`, and points the calling node at that function.
  absl::Status ExportCallees(Region& region) {
    RETURN_IF_ERROR(region.status);
    for (Node* node : region.graph.nodes()) {
      if (node->Is("VarHandleOp") || node->Is(kAnonymousHandleOp)) {
        return FailedPrecondition(
            "variable '%s' cannot be frozen, since this part of the model changes it or it has no "
            "value",
            node->attrs["shared_name"].text());
      }
      node->device.clear();
      if (node->regions.empty()) continue;
      auto callee = node->regions.begin();
      for (const AttrDef& attr : node->def->attrs) {
        const AttrValue stored = node->attrs[attr.name];
        std::vector<FunctionRef> functions(stored.functions().begin(), stored.functions().end());
        for (FunctionRef& function : functions) {
          Region* body = (callee++)->get();
          if (body == nullptr)
            return Unimplemented(
                "%s calls '%s', which is recursive, missing or nested too deep to extract",
                node->Describe(), function.name);
          ASSIGN_OR_RETURN(function, ExportFunction(*body));
        }
        if (!functions.empty())
          node->attrs.Set(attr.name,
                          stored.is_list() ? AttrValue(functions) : AttrValue(functions[0]));
      }
    }
    return absl::OkStatus();
  }

  std::vector<Function> functions() const {
    std::vector<Function> functions;
    for (const auto& [name, function] : library_.functions()) functions.push_back(*function);
    return functions;
  }

 private:
  absl::StatusOr<FunctionRef> ExportFunction(Region& body) {
    RETURN_IF_ERROR(ExportCallees(body));
    // TensorFlow wants each result to have a node of its own.
    GraphBuilder builder(body.graph, source_.ops());
    for (Edge& result : body.sink->inputs) result = builder.Add("Identity", {result});
    const std::string name = library_.UnusedName(UniqueNames().ForArgument(body.name));
    ASSIGN_OR_RETURN(Function function, GraphToFunction(name, Subgraph::Of(body)));
    RETURN_IF_ERROR(library_.Add(std::move(function)));
    return FunctionRef{name};
  }

  const FunctionLibrary& source_;
  FunctionLibrary library_;
};

// Returns the tensors to fetch so that each of `wanted` keeps its output index. Each node has all
// its outputs up to the last wanted one, and a wanted output stands in for those that are not.
std::map<std::string, std::vector<Edge>> GroupByNode(const std::vector<Edge>& wanted) {
  std::map<std::string, std::vector<Edge>> groups;
  for (const Edge& edge : wanted) {
    std::vector<Edge>& group = groups[edge.node->name];
    if (std::ssize(group) <= edge.index) group.resize(edge.index + 1, edge);
    group[edge.index] = edge;
  }
  return groups;
}

}  // namespace

absl::StatusOr<Extract> ExtractGraph(Session& session, const Signature& signature) {
  ASSIGN_OR_RETURN(const std::vector<Edge> feeds, FindEdges(session.graph(), signature.inputs));
  ASSIGN_OR_RETURN(const std::vector<Edge> outputs, FindEdges(session.graph(), signature.outputs));
  std::map<std::string, std::vector<Edge>> groups = GroupByNode(outputs);
  std::vector<Edge> fetches;
  std::vector<DataType> feed_types;
  for (const auto& [key, info] : signature.inputs) {
    const Edge& feed = feeds[feed_types.size()];
    feed_types.push_back(feed.node->status.ok() ? feed.dtype() : info.dtype);
    if (feed_types.back() == DataType::kInvalid)
      return InvalidArgument("the dtype of '%s' is unknown, since %s", feed.name(),
                             feed.node->status.message());
    if (feed.index == 0 && groups[feed.node->name].size() > 1)
      return InvalidArgument("node '%s' cannot be both an input and an output", feed.node->name);
    if (feed.index == 0) groups.erase(feed.node->name);
  }
  for (const auto& [name, group] : groups)
    fetches.insert(fetches.end(), group.begin(), group.end());

  const ScopedFloatMode float_mode;
  ASSIGN_OR_RETURN(const std::unique_ptr<Region> region, Cut({feeds, fetches}, feed_types));
  FunctionLibrary library = session.graph().Read().library;
  Legalizer(library, /*inline_calls=*/true).Run(*region);
  Specialize(*region, {library.ops(), *session.options().device, &session.variables()});
  Exporter exporter(library);
  RETURN_IF_ERROR(exporter.CopyStoredFunctions(*region));
  RETURN_IF_ERROR(exporter.ExportCallees(*region));
  for (const Node* node : region->graph.nodes()) {
    if (node->Is("Placeholder"))
      return InvalidArgument("the outputs also need '%s:0'; add it to the inputs", node->name);
  }

  // The names that were asked for are claimed first.
  UniqueNames names;
  std::set<const Node*> named = {region->sink};
  GraphBuilder builder(region->graph, library.ops());
  auto result = region->sink->inputs.begin();
  for (const auto& [name, group] : groups) {
    Node* node = builder.AddNode("NoOp", {});
    builder.RewriteAsIdentity(*node, {result, result + std::ssize(group)});
    result += std::ssize(group);
    node->control_inputs = region->sink->control_inputs;
    node->name = names.Claim(name);
    named.insert(node);
  }
  Extract extract = {.graph = {.nodes = {}, .functions = exporter.functions()},
                     .signature = signature};
  auto input = extract.signature.inputs.begin();
  for (size_t i = 0; i < feeds.size(); ++i, ++input) {
    Node& node = *region->arguments[i];
    builder.Rewrite(node, "Placeholder", {},
                    {{"dtype", feed_types[i]}, {"shape", input->second.shape}});
    node.name =
        feeds[i].index == 0 ? names.Claim(feeds[i].node->name) : names.ForNode(feeds[i].name());
    input->second.tensor = node.name + ":0";
    named.insert(&node);
  }
  for (Node* node : region->graph.nodes()) {
    if (!named.contains(node)) node->name = names.ForNode(node->name);
  }
  for (const Node* node : region->graph.nodes()) {
    if (node != region->sink) extract.graph.nodes.push_back(ExportNode(*node));
  }
  return extract;
}

}  // namespace runnel
