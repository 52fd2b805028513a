#include "common_runtime/passes/monotonic_extrema.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "common_runtime/graph/order.h"
#include "common_runtime/passes/operand_source.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/xla/primitives.h"

namespace runnel {
namespace {

struct Monotonic {
  std::string_view op;
  bool decreases = false;
  // A partial function gives NaN for some numbers.
  bool is_partial = false;
};

constexpr Monotonic kFunctions[] = {
    {"Asinh"},
    {"Atan"},
    {"Ceil"},
    {"Elu"},
    {"Erf"},
    {"Exp"},
    {"Expm1"},
    {"Floor"},
    {"Relu"},
    {"Relu6"},
    {"Rint"},
    {"Selu"},
    {"Sigmoid"},
    {"Sign"},
    {"Sinh"},
    {"Softplus"},
    {"Softsign"},
    {"Tanh"},
    {.op = "Erfc", .decreases = true},
    {.op = "Neg", .decreases = true},
    {.op = "Acosh", .is_partial = true},
    {.op = "Asin", .is_partial = true},
    {.op = "Atanh", .is_partial = true},
    {.op = "Log", .is_partial = true},
    {.op = "Log1p", .is_partial = true},
    {.op = "Sqrt", .is_partial = true},
    {.op = "Acos", .decreases = true, .is_partial = true},
    {.op = "Rsqrt", .decreases = true, .is_partial = true},
};

// Whether the node is an activation that TensorFlow fuses into its layer. TensorFlow leaves such an
// activation in place, so the ties that it makes must stay too.
bool EndsLayer(const Node& node) {
  const Node& input = *node.inputs[0].node;
  return (node.Is("Relu") || node.Is("Relu6")) &&
         (input.Is("BiasAdd") || input.op.starts_with("FusedBatchNorm"));
}

// Returns the monotonic function of floats that `source` applies, or null if it applies none or has
// other uses.
const Monotonic* FunctionOf(const OperandSource& source) {
  const Node& node = *source.node;
  const auto* found = std::ranges::find(kFunctions, node.op, &Monotonic::op);
  const bool applies = found != std::end(kFunctions) && node.status.ok() && !source.is_shared &&
                       kFloatTypes.contains(node.output_types[0]) && !EndsLayer(node);
  return applies ? found : nullptr;
}

std::string Through(const Monotonic& function, const std::string& extremum) {
  if (!function.decreases) return extremum;
  return extremum.substr(0, extremum.size() - 3) + (extremum.ends_with("Max") ? "Min" : "Max");
}

void SimplifyPosition(Node& node, const std::vector<std::vector<Node*>>& consumers,
                      GraphBuilder builder) {
  while (true) {
    const OperandSource source = OperandSource::Of(node.inputs[0], consumers);
    const Monotonic* function = FunctionOf(source);
    if (function == nullptr) return;
    node.AddControlInputs(source.controls);
    builder.Rewrite(node, Through(*function, node.op), {source.node->inputs[0], node.inputs[1]},
                    node.attrs);
  }
}

// Moves a maximum or minimum ahead of a partial function. A function that is defined everywhere is
// left alone, since it gives the same value in either order.
void SimplifyValue(Node& node, const std::vector<std::vector<Node*>>& consumers,
                   GraphBuilder builder) {
  const OperandSource source = OperandSource::Of(node.inputs[0], consumers);
  const Monotonic* function = FunctionOf(source);
  if (function == nullptr || !function->is_partial || (function->decreases && node.Is("MaxPool")))
    return;
  std::vector<Edge> inputs = node.inputs;
  inputs[0] = source.node->inputs[0];
  Node* extremum = builder.AddNode(Through(*function, node.op), inputs, node.attrs);
  extremum->name = node.name;
  extremum->control_inputs = node.control_inputs;
  extremum->AddControlInputs(source.controls);
  builder.Rewrite(node, function->op, {extremum->output()});
}

}  // namespace

void SimplifyMonotonicExtrema(Region& region, const PassContext& context) {
  const std::vector<std::vector<Node*>> consumers = Consumers(region.graph);
  for (Node* node : region.graph.nodes()) {
    if (node->attrs[xla::kAsWrittenAttr].boolean()) continue;
    const GraphBuilder builder(region.graph, context.ops, node);
    if (node->Is("ArgMax") || node->Is("ArgMin")) {
      SimplifyPosition(*node, consumers, builder);
    } else if (node->Is("Max") || node->Is("Min") || node->Is("MaxPool")) {
      SimplifyValue(*node, consumers, builder);
    }
  }
}

}  // namespace runnel
