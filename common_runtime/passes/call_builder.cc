#include "common_runtime/passes/call_builder.h"

#include <utility>

#include "common_runtime/graph/calls.h"
#include "common_runtime/graph/cut.h"
#include "common_runtime/graph/order.h"
#include "framework/ops/value_ops.h"

namespace runnel {
namespace {

std::vector<DataType> TypesOf(std::span<const Edge> edges) {
  std::vector<DataType> types;
  for (const Edge& edge : edges) types.push_back(edge.dtype());
  return types;
}

}  // namespace

std::unique_ptr<Region> CutRegion(std::string name, std::span<const Edge> arguments,
                                  std::span<const Edge> results,
                                  std::span<Node* const> control_results) {
  std::unique_ptr<Region> region =
      Cut({arguments, results, control_results}, TypesOf(arguments)).value();
  region->name = std::move(name);
  for (Node* argument : region->arguments) argument->attrs = {};
  Prune(*region);
  // Every write becomes a control result, as in a function, so that it still runs if a later pass
  // drops the results that depend on it.
  for (Node* node : region->graph.nodes()) {
    if (MayWrite(*node)) region->sink->AddControlInput(node);
  }
  return region;
}

std::unique_ptr<Region> PlaceholderRegion(const Region& model, const OpRegistry& ops) {
  auto region = std::make_unique<Region>();
  region->name = model.name + "_skipped";
  for (const Node* argument : model.arguments)
    AddArgument(*region, argument->name, argument->output_types[0]);
  GraphBuilder builder(region->graph, ops);
  std::vector<Edge> results;
  const bool is_declared = !model.status.ok();  // A faulty node does not know its dtypes.
  for (const DataType dtype : is_declared ? model.sink->input_types : TypesOf(model.results())) {
    results.push_back(
        builder.Add("FakeParam", {}, {{"dtype", dtype}, {"shape", Shape::UnknownRank()}}));
    results.back().node->attrs.Set(kUnreadAttr, true);
  }
  SetResults(*region, std::move(results), {});
  return region;
}

Node* AddCall(GraphBuilder& builder, std::vector<Edge> operands, std::unique_ptr<Region> callee) {
  Node* node =
      builder.AddNode("StatefulPartitionedCall", std::move(operands),
                      {{"f", FunctionRef{callee->name}}, {"Tout", TypesOf(callee->results())}});
  node->regions.push_back(std::move(callee));
  return node;
}

Node* AddIf(GraphBuilder& builder, Edge condition, std::vector<Edge> operands,
            std::unique_ptr<Region> then_branch, std::unique_ptr<Region> else_branch) {
  operands.insert(operands.begin(), condition);
  Node* node = builder.AddNode("If", std::move(operands),
                               {{"then_branch", FunctionRef{then_branch->name}},
                                {"else_branch", FunctionRef{else_branch->name}},
                                {"Tout", TypesOf(then_branch->results())}});
  node->regions.push_back(std::move(then_branch));
  node->regions.push_back(std::move(else_branch));
  return node;
}

}  // namespace runnel
