#include "common_runtime/legalize/xla_body.h"

#include <algorithm>
#include <memory>
#include <string_view>
#include <vector>

#include "common_runtime/graph/instantiate.h"
#include "common_runtime/graph/order.h"
#include "framework/base/errors.h"
#include "framework/graph/resolve.h"

namespace runnel {
namespace {

using xla::Value;
using xla::Values;

bool IsElementwise(const Node& node) {
  constexpr std::string_view kOps[] = {
      "Abs",      "Add",       "AddV2",   "BitwiseAnd",   "BitwiseOr",  "BitwiseXor", "Cast",
      "Equal",    "Exp",       "Greater", "GreaterEqual", "Identity",   "IsFinite",   "IsNan",
      "Less",     "LessEqual", "Log",     "Log1p",        "LogicalAnd", "LogicalNot", "LogicalOr",
      "Maximum",  "Minimum",   "Mul",     "Neg",          "NotEqual",   "RealDiv",    "Select",
      "SelectV2", "Sqrt",      "Square",  "Sub"};
  if (node.Is(kArgumentOp)) return true;
  if (!node.control_inputs.empty()) return false;
  if (node.Is(kReturnOp)) return true;
  if (node.Is("Const")) return node.attrs["value"].literal().shape.is_scalar();
  return node.status.ok() && CheckInputs(node).ok() && std::ranges::count(kOps, node.op) > 0;
}

// Applies a node's op to `x`. Each op gets the spelling that the formulas of framework/ops/xla use,
// so that they recognize it.
Value Replay(const Node& node, const Values& x) {
  if (node.Is("Identity")) return x[0];
  if (node.Is("Cast")) return xla::Map("Cast", x, {{"DstT", node.attrs["DstT"]}});
  if (node.Is("Greater")) return xla::Map("Less", {x[1], x[0]});
  if (node.Is("GreaterEqual")) return xla::Map("LessEqual", {x[1], x[0]});
  return xla::Map(node.Is("Add") ? "AddV2" : node.Is("Select") ? "SelectV2" : node.op.c_str(), x);
}

absl::StatusOr<Values> MapRegion(const Region& region, const Values& arguments) {
  // Arguments come first in a pruned region, and each of these nodes has one output.
  Values values = arguments, inputs;
  for (const Node* node : region.graph.nodes()) {
    inputs.clear();
    for (const Edge& input : node->inputs) inputs.push_back(values[input.node->id]);
    if (node->Is("Const")) {
      ASSIGN_OR_RETURN(const Tensor scalar, node->attrs["value"].literal().Expand());
      values.push_back(Constant(arguments[0].builder(), scalar));
    } else if (!node->Is(kArgumentOp) && !node->Is(kReturnOp)) {
      values.push_back(Replay(*node, inputs));
    }
  }
  return inputs;
}

Values CallOnScalars(const FunctionRef& function, const std::vector<DataType>& result_types,
                     const Values& arguments) {
  xla::Builder& b = arguments[0].builder();
  Node* call =
      b.AddNode("PartitionedCall", EdgesOf(arguments), {{"f", function}, {"Tout", result_types}});
  Values results;
  for (int i = 0; i < std::ssize(result_types); ++i)
    results.emplace_back(b, b.Add("EnsureShape", {call->output(i)}, {{"shape", Shape()}}),
                         xla::Dims());
  return results;
}

}  // namespace

absl::StatusOr<xla::Body> BodyOfFunction(const FunctionLibrary& library,
                                         const FunctionRef& function) {
  ASSIGN_OR_RETURN(const std::shared_ptr<Region> region, Instantiate(library, function));
  Prune(*region);
  RETURN_IF_ERROR(CheckAcyclic(*region));
  const bool is_elementwise = std::ranges::all_of(
      region->graph.nodes(), [](const Node* node) { return IsElementwise(*node); });
  const auto call = [=](const Values& arguments) {
    absl::StatusOr<Values> results =
        InvalidArgument("function '%s' does not take the op's scalars", function.name);
    const auto type_of = [](const Node* argument) { return argument->output_types[0]; };
    if (std::ranges::equal(region->arguments, arguments, {}, type_of, &Value::dtype)) {
      results = is_elementwise ? MapRegion(*region, arguments)
                               : CallOnScalars(function, region->sink->input_types, arguments);
    }
    arguments[0].builder().Fail(results.status());
    return std::move(results).value_or(Values());
  };
  return xla::Body{call, is_elementwise};
}

}  // namespace runnel
