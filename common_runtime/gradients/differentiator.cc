#include "common_runtime/gradients/differentiator.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "common_runtime/gradients/repeatable.h"
#include "common_runtime/graph/graph_to_function.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/legalize/loop_frames.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"
#include "framework/ops/gradients/gradient_builder.h"
#include "framework/ops/shape_pattern.h"

namespace runnel {
namespace {

std::vector<Node*> NodesOf(std::span<const Edge> edges) {
  std::vector<Node*> nodes;
  for (const Edge& edge : edges) nodes.push_back(edge.node);
  return nodes;
}

// Collects the terms of each tensor's gradient, one for each of its uses, and sums them.
class Terms {
 public:
  explicit Terms(GraphBuilder builder) : builder_(builder) {}

  void Add(const Edge& edge, const Edge& term) {
    if (term.node != nullptr) terms_[edge].push_back(term);
  }

  Edge Sum(const Edge& edge) {
    const auto found = terms_.find(edge);
    if (found == terms_.end()) return {};
    std::vector<Edge>& terms = found->second;
    if (terms.size() > 1) terms = {builder_.Add("AddN", terms)};
    return terms.front();
  }

 private:
  GraphBuilder builder_;
  absl::flat_hash_map<Edge, std::vector<Edge>> terms_;
};

absl::Status LacksGradient() {
  return NotFound("Runnel has no gradient for this op; put a StopGradient after it to go without");
}

}  // namespace

absl::flat_hash_set<Edge> Differentiator::Dependents(std::span<Node* const> forward,
                                                     std::span<const Edge> xs) const {
  constexpr TypeSet kDifferentiable =
      kFloatTypes | kComplexTypes | TypeSet{DataType::kVariant, DataType::kResource};
  const TypeSet followed = follows_integers_ ? kDifferentiable | kIntegerTypes : kDifferentiable;
  const bool has_cycles = std::ranges::any_of(
      forward, [](const Node* node) { return node->op.ends_with("NextIteration"); });
  absl::flat_hash_set<Edge> dependents(xs.begin(), xs.end());
  const auto depends = [&](const Edge& edge) { return dependents.contains(edge); };
  for (size_t known = 0; known < dependents.size();) {
    known = dependents.size();
    for (Node* node : forward) {
      if (std::ranges::none_of(node->inputs, depends)) continue;
      for (int i = 0; i < node->num_outputs(); ++i) {
        if (followed.contains(node->output_types[i])) dependents.insert(node->output(i));
      }
    }
    if (!has_cycles) break;
  }
  return dependents;
}

absl::StatusOr<std::vector<Edge>> Differentiator::Backpropagate(std::span<Node* const> forward,
                                                                std::span<const Edge> xs,
                                                                std::span<const Edge> ys,
                                                                std::span<const Edge> dys,
                                                                Graph& graph) {
  if (nesting_ > kMaxNesting)
    return InvalidArgument("a gradient's functions may nest %d deep, and not recur", kMaxNesting);
  const absl::flat_hash_set<Edge> dependents = Dependents(forward, xs);
  Terms terms({graph, library_.ops()});
  for (size_t i = 0; i < ys.size(); ++i) {
    if (dependents.contains(ys[i])) terms.Add(ys[i], dys[i]);
  }
  for (auto next = forward.rbegin(); next != forward.rend(); ++next) {
    Node& node = **next;
    std::vector<bool> wanted;
    for (const Edge& input : node.inputs) wanted.push_back(dependents.contains(input));
    if (std::ranges::count(wanted, true) == 0) continue;
    // The outputs of a faulty node are not known, so it would hide the paths through it.
    RETURN_IF_ERROR(
        WithContext(node.status.ok() ? CheckInputs(node) : node.status, node.Describe()));
    std::vector<Edge> of_outputs;
    for (int i = 0; i < node.num_outputs(); ++i) of_outputs.push_back(terms.Sum(node.output(i)));
    if (std::ranges::count(of_outputs, Edge()) == node.num_outputs()) continue;
    ++nesting_;
    const absl::StatusOr<std::vector<Edge>> of_inputs =
        ThroughNode(node, of_outputs, wanted, graph);
    --nesting_;
    RETURN_IF_ERROR(WithContext(of_inputs.status(), node.Describe()));
    for (int i = 0; i < node.num_inputs(); ++i) {
      if (wanted[i]) terms.Add(node.inputs[i], (*of_inputs)[i]);
    }
  }
  std::vector<Edge> gradients;
  for (const Edge& x : xs) gradients.push_back(terms.Sum(x));
  return gradients;
}

absl::StatusOr<std::vector<Edge>> Differentiator::Backpropagate(Region& region,
                                                                std::span<const Edge> xs,
                                                                std::span<const Edge> ys,
                                                                std::span<const Edge> dys) {
  return Backpropagate(Ancestors(region.graph, NodesOf(ys)), xs, ys, dys, region.graph);
}

absl::StatusOr<std::vector<Edge>> Differentiator::ThroughNode(Node& node, std::span<const Edge> dys,
                                                              const std::vector<bool>& wanted,
                                                              Graph& graph) {
  if (node.def->gradient != nullptr) {
    GradientBuilder builder(graph, library_.ops(), node, dys);
    node.def->gradient(builder);
    RETURN_IF_ERROR(builder.status());
    return builder.gradients();
  }
  if (node.def->composition != nullptr) return ThroughComposition(node, dys, wanted, graph);
  if (node.Is("While") || node.Is("StatelessWhile"))
    return DifferentiateLoop(*this, node, dys, wanted, graph);
  if (const std::optional<CallLayout> layout = CallLayout::Of(node); layout && !layout->is_loop())
    return DifferentiateCall(*this, node, dys, wanted, graph);
  return LacksGradient();
}

absl::StatusOr<std::vector<Edge>> Differentiator::ThroughComposition(
    const Node& node, std::span<const Edge> dys, const std::vector<bool>& wanted, Graph& graph) {
  Graph apart;
  Node& whole = *apart.AddCopy(node);
  Composer composer(graph, library_.ops(), whole);
  // A copy of each input keeps their gradients apart, should two be the same tensor.
  std::vector<Edge> xs;
  for (int i = 0; i < node.num_inputs(); ++i) {
    whole.inputs.push_back(composer.Add("Identity", {node.inputs[i]}));
    if (wanted[i]) xs.push_back(whole.inputs.back());
  }
  const int first_part = graph.size();
  node.def->composition(composer);
  if (whole.op == node.op) return LacksGradient();
  std::vector<Node*> parts;
  for (int id = first_part; id < graph.size(); ++id) {
    Node& part = *parts.emplace_back(graph.node(id));
    // The shape check is dropped, since the original node checks its inputs and a graph that users
    // see may have only TensorFlow's ops.
    if (part.Is(kMatchShapesOp)) composer.RewriteAsIdentity(part, {part.inputs[0]});
    if (part.def != nullptr && !IsRepeatable(part, library_)) return LacksGradient();
  }
  ASSIGN_OR_RETURN(const std::vector<Edge> of_xs,
                   Backpropagate(parts, xs, whole.inputs, dys, graph));
  std::vector<Edge> gradients(node.num_inputs());
  for (int i = 0, next = 0; i < node.num_inputs(); ++i) {
    if (wanted[i]) gradients[i] = of_xs[next++];
  }
  return gradients;
}

absl::StatusOr<std::unique_ptr<Region>> Differentiator::Open(const Callee& callee) {
  ASSIGN_OR_RETURN(std::unique_ptr<Region> region, InstantiateCallee(library_, callee));
  if ((function_nodes_ += region->graph.size()) > kMaxFunctionNodes)
    return ResourceExhausted("a gradient's functions may have %d nodes in all", kMaxFunctionNodes);
  for (bool converted = true; converted;) {
    Prune(*region);
    ASSIGN_OR_RETURN(converted, ConvertLoopFrames(*region, library_));
  }
  RETURN_IF_ERROR(CheckAcyclic(*region));
  for (const Node* node : region->graph.nodes()) {
    if (node->def != nullptr && node->status.ok())
      RETURN_IF_ERROR(WithContext(CheckInputs(*node), node->Describe()));
  }
  return region;
}

absl::StatusOr<FunctionRef> Differentiator::Publish(const Region& region, std::string_view suffix,
                                                    std::vector<Edge> results) {
  Subgraph subgraph = {.nodes = Ancestors(region.graph, NodesOf(results),
                                          [](const Node& node) { return node.Is(kArgumentOp); }),
                       .outputs = std::move(results)};
  RETURN_IF_ERROR(CheckRepeatable(region, subgraph.nodes, library_));
  for (Node* argument : region.arguments) subgraph.inputs.push_back(argument->output());
  // An update that follows from one gradient must not overtake a read that another needs.
  const std::vector<bool> conditional = ConditionalNodes(region.graph);
  for (Node* node : subgraph.nodes) {
    if (node->Is("ReadVariableOp") && !conditional[node->id])
      subgraph.control_outputs.push_back(node);
  }
  const std::string name = library_.UnusedName(absl::StrCat(region.name, "_", suffix));
  ASSIGN_OR_RETURN(Function function, GraphToFunction(name, subgraph));
  RETURN_IF_ERROR(library_.Add(std::move(function)));
  return FunctionRef{name};
}

Edge ZeroGradient(GraphBuilder& builder, Edge x, DataType dtype) {
  if (x.dtype() == DataType::kResource) x = builder.Add("ReadVariableOp", {x}, {{"dtype", dtype}});
  return builder.Add("ZerosLike", {x});
}

}  // namespace runnel
