// The gradient of a call, an If or a Case is a node of the same kind. Its functions take the
// operands and then the gradients of the results.
#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "common_runtime/formats/graph_def.h"
#include "common_runtime/gradients/differentiator.h"
#include "common_runtime/graph/direct_calls.h"
#include "common_runtime/graph/instantiate.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"
#include "framework/ops/gradients/gradient_builder.h"

namespace runnel {
namespace {

// Adds a node of the same kind as `like`, which calls `functions`.
Node* AddCaller(GraphBuilder& builder, const Node& like, const FunctionLibrary& library,
                std::vector<Edge> inputs, const std::vector<FunctionRef>& functions,
                const std::vector<DataType>& result_types) {
  const bool is_stateful = std::ranges::any_of(functions, [&](const FunctionRef& function) {
    return library.Find(function.name)->signature.is_stateful;
  });
  AttrMap attrs = {{"Tout", result_types}};
  std::string op = is_stateful ? "" : "Stateless";
  if (like.Is("If") || like.Is("StatelessIf")) {
    op += "If";
    attrs.Set("then_branch", functions[0]);
    attrs.Set("else_branch", functions[1]);
  } else if (like.Is("Case") || like.Is("StatelessCase")) {
    op += "Case";
    attrs.Set("branches", functions);
  } else {
    op = is_stateful ? "StatefulPartitionedCall" : "PartitionedCall";
    attrs.Set("f", functions[0]);
  }
  return builder.AddNode(op, std::move(inputs), std::move(attrs));
}

// Calls the gradient function that the graph itself names for a callee. Such a function takes a
// gradient for every result, and gives one for every operand.
absl::StatusOr<std::vector<Edge>> CallGivenGradient(const FunctionLibrary& library, Node& node,
                                                    const FunctionRef& function,
                                                    std::span<const Edge> dys, Graph& graph) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Region> body, Instantiate(library, function));
  GradientBuilder builder(graph, library.ops(), node, dys);
  std::vector<Edge> inputs = node.inputs;
  for (int i = 0; i < node.num_outputs(); ++i) inputs.push_back(builder.dy(i));
  const auto takes = [](const Node* argument) { return argument->output_types[0]; };
  if (std::ssize(body->results()) != node.num_inputs() ||
      !std::ranges::equal(body->arguments, inputs, {}, takes, &Edge::dtype)) {
    return InvalidArgument(
        "gradient function '%s' must take the operands and the results' gradients, and give those "
        "of the operands",
        function.name);
  }
  Node* const call = AddCaller(builder, node, library, inputs, {function}, body->sink->input_types);
  std::vector<Edge> gradients;
  for (int i = 0; i < call->num_outputs(); ++i) gradients.push_back(call->output(i));
  return gradients;
}

struct Branch {
  std::unique_ptr<Region> region;
  std::vector<Edge> xs, gradients;
};

absl::StatusOr<Branch> DifferentiateBranch(Differentiator& differentiator, const Callee& callee,
                                           std::span<const int> operands,
                                           std::span<const Edge> given) {
  Branch branch;
  ASSIGN_OR_RETURN(branch.region, differentiator.Open(callee));
  Region& region = *branch.region;
  for (const int operand : operands) branch.xs.push_back(region.arguments[operand]->output());
  std::vector<Edge> ys, dys;
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i].node == nullptr) continue;
    ys.push_back(region.results()[i]);
    dys.push_back(AddArgument(region, "dy", given[i].dtype())->output());
  }
  ASSIGN_OR_RETURN(branch.gradients, differentiator.Backpropagate(region, branch.xs, ys, dys));
  return branch;
}

absl::Status ExpandSymbolicGradient(Node& node, Graph& graph, FunctionLibrary& library) {
  const FunctionRef f = node.attrs["f"].function();
  Region region;
  region.name = f.name;
  std::vector<Edge> xs, ys, dys;
  for (const DataType dtype : node.input_types)
    (std::ssize(xs) < node.num_outputs() ? xs : dys)
        .push_back(AddArgument(region, "x", dtype)->output());
  Node& forward = *region.graph.Add(f.name, f.name);
  forward.attrs = f.attrs;
  forward.inputs = xs;
  Resolve(forward, library.FindOp(f.name));
  RETURN_IF_ERROR(WithContext(forward.status.ok() ? CheckInputs(forward) : forward.status, f.name));
  if (!std::ranges::equal(dys, forward.output_types, {}, &Edge::dtype))
    return InvalidArgument("its inputs must be those of '%s', and a gradient for each output",
                           f.name);
  for (int i = 0; i < forward.num_outputs(); ++i) ys.push_back(forward.output(i));

  Differentiator differentiator(library, /*follows_integers=*/false);
  ASSIGN_OR_RETURN(std::vector<Edge> gradients, differentiator.Backpropagate(region, xs, ys, dys));
  GraphBuilder builder(region.graph, library.ops());
  for (size_t i = 0; i < xs.size(); ++i) {
    const DataType dtype = node.output_types[i];
    if (dtype == DataType::kResource) gradients[i] = xs[i];
    if (gradients[i].node == nullptr) gradients[i] = ZeroGradient(builder, xs[i], dtype);
  }
  // The forward node is never among those that run, so what it may write does not count.
  if (library.Find(f.name) != nullptr) builder.RewriteAsIdentity(forward, {});
  ASSIGN_OR_RETURN(const FunctionRef function,
                   differentiator.Publish(region, "gradient", gradients));
  const bool is_stateful = library.Find(function.name)->signature.is_stateful;
  GraphBuilder(graph, library.ops())
      .Rewrite(node, is_stateful ? "StatefulPartitionedCall" : "PartitionedCall", node.inputs,
               {{"f", function}, {"Tout", node.output_types}});
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Edge>> DifferentiateCall(Differentiator& differentiator, Node& node,
                                                    std::span<const Edge> dys,
                                                    const std::vector<bool>& wanted, Graph& graph) {
  const FunctionLibrary& library = differentiator.library();
  const int first_operand = CallLayout::Of(node)->first_input;
  const std::vector<Callee> callees = CalleesOrFunctionOf(node, library);
  if (callees.empty()) return InvalidArgument("it has no function");
  if (const Function* function = library.Find(callees[0].function.name);
      function != nullptr && first_operand == 0 && function->attrs.Find(kGradientAttr) != nullptr) {
    return CallGivenGradient(library, node,
                             {function->attrs[kGradientAttr].text(), callees[0].function.attrs},
                             dys, graph);
  }

  std::vector<int> operands;
  for (int i = first_operand; i < node.num_inputs(); ++i) {
    if (wanted[i]) operands.push_back(i - first_operand);
  }
  std::vector<Branch> branches;
  // An operand's type stays invalid if no branch has a gradient for it.
  std::vector<DataType> types(operands.size());
  for (const Callee& callee : callees) {
    ASSIGN_OR_RETURN(branches.emplace_back(),
                     DifferentiateBranch(differentiator, callee, operands, dys));
    for (size_t i = 0; i < operands.size(); ++i) {
      if (const Edge& dx = branches.back().gradients[i]; dx.node != nullptr) types[i] = dx.dtype();
    }
  }
  std::vector<Edge> gradients(node.num_inputs());
  std::vector<DataType> result_types = types;
  std::erase(result_types, DataType::kInvalid);
  if (result_types.empty()) return gradients;

  std::vector<FunctionRef> functions;
  for (const Branch& branch : branches) {
    GraphBuilder builder(branch.region->graph, library.ops());
    std::vector<Edge> results;
    for (size_t i = 0; i < operands.size(); ++i) {
      if (types[i] == DataType::kInvalid) continue;
      const Edge& dx = branch.gradients[i];
      results.push_back(dx.node != nullptr ? dx : ZeroGradient(builder, branch.xs[i], types[i]));
    }
    ASSIGN_OR_RETURN(functions.emplace_back(),
                     differentiator.Publish(*branch.region, "gradient", results));
  }
  std::vector<Edge> inputs = node.inputs;
  std::ranges::remove_copy(dys, std::back_inserter(inputs), Edge());
  GraphBuilder builder(graph, library.ops(), &node);
  Node* const caller = AddCaller(builder, node, library, inputs, functions, result_types);
  caller->control_inputs = node.control_inputs;
  for (int i = 0, next = 0; i < std::ssize(operands); ++i) {
    if (types[i] != DataType::kInvalid)
      gradients[first_operand + operands[i]] = caller->output(next++);
  }
  return gradients;
}

bool ExpandSymbolicGradients(Region& region, FunctionLibrary& library) {
  bool has_expanded = false;
  for (Node* node : region.graph.nodes()) {
    if (!node->Is("SymbolicGradient")) continue;
    node->status.Update(ExpandSymbolicGradient(*node, region.graph, library));
    has_expanded = has_expanded || node->status.ok();
  }
  return has_expanded;
}

}  // namespace runnel
