// Loops that a client builds, which become a While and its two functions.

#include <algorithm>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "api/c/c_function.h"
#include "api/c/c_status.h"
#include "api/c/client_graph.h"
#include "common_runtime/graph/expand_loops.h"
#include "common_runtime/graph/graph_to_function.h"
#include "common_runtime/graph/order.h"
#include "framework/base/errors.h"

namespace runnel {

namespace {

// What a TF_WhileParams points into. Its `cond_graph` leads back here.
struct Loop : TF_Graph {
  TF_Graph body;
  std::shared_ptr<ClientGraph> parent;
  std::vector<Edge> inputs;
  std::vector<TF_Output> cond_inputs, body_inputs, body_outputs;
};

absl::StatusOr<std::vector<TF_Output>> AddPlaceholders(ClientGraph& graph,
                                                       std::span<const Edge> like) {
  std::vector<TF_Output> placeholders;
  for (const Edge& edge : like) {
    ASSIGN_OR_RETURN(TF_Operation* const placeholder,
                     graph.Add({.name = absl::StrCat("loop_input", placeholders.size()),
                                .op = "Placeholder",
                                .attrs = {{"dtype", edge.dtype()}}}));
    placeholders.push_back({placeholder, 0});
  }
  return placeholders;
}

absl::StatusOr<Loop> StartLoop(const TF_Graph& parent, std::span<const TF_Output> inputs) {
  if (inputs.empty()) return InvalidArgument("a loop needs at least one input");
  Loop loop;
  loop.parent = parent.graph;
  ASSIGN_OR_RETURN(loop.inputs, loop.parent->EdgesOf(inputs));
  loop.graph = std::make_shared<ClientGraph>();
  loop.body.graph = std::make_shared<ClientGraph>();
  ASSIGN_OR_RETURN(loop.cond_inputs, AddPlaceholders(*loop.graph, loop.inputs));
  ASSIGN_OR_RETURN(loop.body_inputs, AddPlaceholders(*loop.body.graph, loop.inputs));
  loop.body_outputs.assign(inputs.size(), {nullptr, -1});
  return loop;
}

// Gives `parent` a function of what `outputs` need, and the functions that it may call.
absl::StatusOr<FunctionRef> AddFunction(ClientGraph& parent, const std::string& stem,
                                        const ClientGraph& graph, std::span<const TF_Output> inputs,
                                        std::span<const TF_Output> outputs,
                                        std::span<const DataType> output_types) {
  Subgraph part;
  ASSIGN_OR_RETURN(part.inputs, graph.EdgesOf(inputs));
  ASSIGN_OR_RETURN(part.outputs, graph.EdgesOf(outputs));
  std::vector<Node*> roots;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (part.outputs[i].dtype() != output_types[i])
      return InvalidArgument("output %d of %s must be %v, but is %v", i, stem, output_types[i],
                             part.outputs[i].dtype());
    roots.push_back(part.outputs[i].node);
  }
  // The inputs were added first.
  part.nodes = Ancestors(graph.model()->Read().graph, roots,
                         [&](const Node& node) { return node.id < std::ssize(inputs); });
  GraphDef def = {.nodes = {}, .functions = graph.model()->Export().functions};
  ASSIGN_OR_RETURN(def.functions.emplace_back(), GraphToFunction(stem, part));
  // Loops in different bodies may have one name, and their functions all end up in one graph.
  AppendHashToName(def.functions.back());
  const std::string name = def.functions.back().name();
  RETURN_IF_ERROR(parent.Import(std::move(def)).status());
  return FunctionRef{name};
}

absl::StatusOr<TF_Operation*> FinishLoop(const Loop& loop, TF_Output condition, const char* name) {
  const auto is_unset = [](const TF_Output& output) { return output.oper == nullptr; };
  if (name == nullptr || is_unset(condition) || std::ranges::any_of(loop.body_outputs, is_unset))
    return InvalidArgument("the loop's name, cond_output and body_outputs must all be set");
  NodeDef node = {.name = name, .op = "While"};
  // TensorFlow takes the name for a scope, which it makes unique.
  for (int suffix = 1; loop.parent->model()->FindNode(node.name) != nullptr; ++suffix)
    node.name = absl::StrCat(name, "_", suffix);
  std::vector<DataType> types;
  for (const Edge& input : loop.inputs) {
    node.inputs.push_back(absl::StrCat(input.node->name, ":", input.index));
    types.push_back(input.dtype());
  }
  const DataType boolean = DataType::kBool;
  ASSIGN_OR_RETURN(const FunctionRef cond,
                   AddFunction(*loop.parent, node.name + "_cond", *loop.graph, loop.cond_inputs,
                               {&condition, 1}, {&boolean, 1}));
  ASSIGN_OR_RETURN(const FunctionRef body,
                   AddFunction(*loop.parent, node.name + "_body", *loop.body.graph,
                               loop.body_inputs, loop.body_outputs, types));
  node.attrs = {
      {"T", types}, {"cond", cond}, {"body", body}, {std::string(kOwnsFunctionsAttr), true}};
  return loop.parent->Add(std::move(node));
}

}  // namespace

}  // namespace runnel

TF_WhileParams TF_NewWhile(TF_Graph* graph, TF_Output* inputs, int num_inputs, TF_Status* status) {
  auto* const loop = runnel::ReportNew<runnel::Loop>(
      status, [&] { return runnel::StartLoop(*graph, runnel::ArrayOf(inputs, num_inputs)); });
  if (loop == nullptr)
    return {0, nullptr, nullptr, {nullptr, -1}, nullptr, nullptr, nullptr, nullptr};
  return {num_inputs,
          loop,
          loop->cond_inputs.data(),
          {nullptr, -1},
          &loop->body,
          loop->body_inputs.data(),
          loop->body_outputs.data(),
          nullptr};
}

void TF_FinishWhile(const TF_WhileParams* loop, TF_Status* status, TF_Output* outputs) {
  runnel::Report(status, [&]() -> absl::Status {
    if (loop->cond_graph == nullptr)
      return runnel::InvalidArgument("the loop was never started; check the status of TF_NewWhile");
    ASSIGN_OR_RETURN(TF_Operation* const operation,
                     runnel::FinishLoop(*static_cast<runnel::Loop*>(loop->cond_graph),
                                        loop->cond_output, loop->name));
    for (int i = 0; i < loop->ninputs; ++i) outputs[i] = {operation, i};
    return absl::OkStatus();
  });
  TF_AbortWhile(loop);
}

void TF_AbortWhile(const TF_WhileParams* loop) {
  delete static_cast<runnel::Loop*>(loop->cond_graph);
}
