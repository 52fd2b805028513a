#include <algorithm>
#include <string>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "common_runtime/gradients/differentiator.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/graph/unique_names.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/resolve.h"
#include "tensorflow/c/c_api.h"

namespace runnel {
namespace {

struct Problem {
  const char* prefix;
  std::vector<Edge> xs, ys, dys;  // With no `dys`, each is ones.
};

absl::StatusOr<std::string> ChooseScope(const Graph& graph, const char* prefix) {
  const auto is_taken = [&](const std::string& scope) {
    const std::string inside = scope + "/";
    return std::ranges::any_of(graph.nodes(), [&](const Node* node) {
      return node->name == scope || node->name.starts_with(inside);
    });
  };
  std::string scope = prefix != nullptr ? prefix : "gradients";
  if (prefix != nullptr && (scope.empty() || is_taken(scope)))
    return InvalidArgument("the prefix '%s' is empty or in use; give another, or null", scope);
  for (int suffix = 1; is_taken(scope); ++suffix) scope = absl::StrCat("gradients_", suffix);
  return scope;
}

absl::StatusOr<std::vector<Node*>> ForwardNodes(const Graph& graph, const Problem& problem) {
  std::vector<Node*> roots;
  for (const Edge& y : problem.ys) roots.push_back(y.node);
  std::vector<Node*> nodes = Ancestors(graph, roots);
  const absl::flat_hash_set<Node*> reached(nodes.begin(), nodes.end());
  for (const Edge& x : problem.xs) {
    if (!reached.contains(x.node))
      return InvalidArgument("there is no gradient for '%s', since no y depends on it", x.name());
  }
  return nodes;
}

// Names the nodes of `added` that `results` need, and gives them as a file would.
absl::StatusOr<std::vector<NodeDef>> NeededNodes(const Graph& added, std::span<const Edge> results,
                                                 const std::string& scope) {
  absl::flat_hash_set<const Node*> needed;
  for (const Edge& result : results) needed.insert(result.node);
  for (int id = added.size() - 1; id >= 0; --id) {
    if (needed.contains(added.node(id)))
      ForEachSource(*added.node(id), [&](const Node* source) { needed.insert(source); });
  }
  UniqueNames names;
  std::vector<NodeDef> defs;
  for (Node* node : added.nodes()) {
    if (!needed.contains(node)) continue;
    node->name = absl::StrCat(scope, "/", names.Claim(node->name));
    RETURN_IF_ERROR(
        WithContext(node->status.ok() ? CheckInputs(*node) : node->status, node->Describe()));
    defs.push_back(ExportNode(*node));
  }
  return defs;
}

// `names` gets the tensor of each gradient, or nothing if there is none.
absl::StatusOr<GraphDef> Differentiate(const ModelGraph& model, Problem problem,
                                       std::vector<std::string>& names) {
  const ModelGraph::View view = model.Read();
  ASSIGN_OR_RETURN(const std::string scope, ChooseScope(view.graph, problem.prefix));
  ASSIGN_OR_RETURN(const std::vector<Node*> forward, ForwardNodes(view.graph, problem));
  Graph added;
  GraphBuilder builder(added, view.library.ops());
  for (size_t i = 0; i < problem.ys.size(); ++i) {
    const Edge& y = problem.ys[i];
    RETURN_IF_ERROR(WithContext(y.node->status, y.node->Describe()));
    if (i == problem.dys.size()) problem.dys.push_back(builder.Add("OnesLike", {y}));
    if (problem.dys[i].dtype() != y.dtype())
      return InvalidArgument("dx %d must be %v, as '%s' is", i, y.dtype(), y.name());
  }
  FunctionLibrary library = view.library;
  const bool follows_integers = std::ranges::any_of(
      problem.ys, [](const Edge& y) { return kIntegerTypes.contains(y.dtype()); });
  ASSIGN_OR_RETURN(std::vector<Edge> gradients,
                   Differentiator(library, follows_integers)
                       .Backpropagate(forward, problem.xs, problem.ys, problem.dys, added));
  // Each result is then a first output, and has a name in the scope.
  for (Edge& gradient : gradients) {
    if (gradient.node != nullptr) gradient = builder.Add("Identity", {gradient});
  }
  GraphDef def;
  ASSIGN_OR_RETURN(def.nodes, NeededNodes(added, gradients, scope));
  for (const auto& [name, function] : library.functions()) {
    if (view.library.Find(name) == nullptr) def.functions.push_back(*function);
  }
  for (const Edge& gradient : gradients)
    names.push_back(gradient.node == nullptr ? "" : gradient.name());
  return def;
}

}  // namespace
}  // namespace runnel

void TF_AddGradientsWithPrefix(TF_Graph* graph, const char* prefix, TF_Output* ys, int num_ys,
                               TF_Output* xs, int num_xs, TF_Output* dys, TF_Status* status,
                               TF_Output* gradients) {
  runnel::Report(status, [&]() -> absl::Status {
    runnel::ClientGraph& client = *graph->graph;
    runnel::Problem problem = {prefix, {}, {}, {}};
    ASSIGN_OR_RETURN(problem.xs, client.EdgesOf(runnel::ArrayOf(xs, num_xs)));
    ASSIGN_OR_RETURN(problem.ys, client.EdgesOf(runnel::ArrayOf(ys, num_ys)));
    ASSIGN_OR_RETURN(problem.dys,
                     client.EdgesOf(runnel::ArrayOf(dys, dys == nullptr ? 0 : num_ys)));
    std::vector<std::string> names;
    RETURN_IF_ERROR(
        client.ExtendWith([&] { return runnel::Differentiate(*client.model(), problem, names); }));
    for (const std::string& name : names) {
      *gradients++ = name.empty() ? TF_Output{nullptr, -1}
                                  : TF_Output{TF_GraphOperationByName(graph, name.c_str()), 0};
    }
    return absl::OkStatus();
  });
}

void TF_AddGradients(TF_Graph* graph, TF_Output* ys, int num_ys, TF_Output* xs, int num_xs,
                     TF_Output* dys, TF_Status* status, TF_Output* gradients) {
  TF_AddGradientsWithPrefix(graph, nullptr, ys, num_ys, xs, num_xs, dys, status, gradients);
}
