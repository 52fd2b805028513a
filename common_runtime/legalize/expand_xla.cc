#include "common_runtime/legalize/expand_xla.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "common_runtime/formats/stablehlo/bytecode.h"
#include "common_runtime/formats/stablehlo/import.h"
#include "common_runtime/graph/graph_to_function.h"
#include "common_runtime/graph/order.h"
#include "common_runtime/legalize/xla_graph_ops.h"
#include "common_runtime/passes/static_shapes.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/xla/builder.h"

namespace runnel {
namespace {

// The versions of XlaCallModule. Before 4, its modules had no stable format.
constexpr int64_t kOldestVersion = 4, kNewestVersion = 10;

xla::Builder::Publisher PublishTo(FunctionLibrary& library) {
  return [&library](const Region& region) -> absl::StatusOr<FunctionRef> {
    Subgraph subgraph = Subgraph::Of(region);
    subgraph.nodes = Ancestors(region.graph, {&region.sink, 1});
    std::erase_if(subgraph.nodes, [](const Node* node) { return node->def == nullptr; });
    const std::string name = library.UnusedName(region.name);
    ASSIGN_OR_RETURN(Function function, GraphToFunction(name, subgraph));
    RETURN_IF_ERROR(library.Add(std::move(function)));
    return FunctionRef{name};
  };
}

absl::Status CheckTypes(std::string_view verb, const std::vector<ArgDef>& args,
                        const std::vector<DataType>& expected) {
  std::vector<DataType> types;
  for (const ArgDef& arg : args) types.push_back(arg.type);
  if (types == expected) return absl::OkStatus();
  return InvalidArgument("its computation %s (%s), but the node has (%s)", verb,
                         absl::StrJoin(types, ", "), absl::StrJoin(expected, ", "));
}

// Makes `node` call what `builder` has built.
absl::Status Finish(xla::Builder& builder, const xla::Edges& results, Node& node, Region& region,
                    const FunctionLibrary& library) {
  ASSIGN_OR_RETURN(const FunctionRef function, builder.Finish(results));
  const Function& body = *library.Find(function.name);
  RETURN_IF_ERROR(CheckTypes("takes", body.signature.inputs, node.input_types));
  RETURN_IF_ERROR(CheckTypes("gives", body.signature.outputs, node.output_types));
  const bool has_effects = body.signature.is_stateful || !body.control_results.empty();
  GraphBuilder(region.graph, library.ops())
      .Rewrite(node, has_effects ? "StatefulPartitionedCall" : "PartitionedCall", node.inputs,
               {{"f", function}, {"Tout", node.output_types}});
  return absl::OkStatus();
}

absl::StatusOr<stablehlo::ImportOptions> OptionsOf(const Node& node) {
  const int64_t version = node.attrs["version"].integer();
  if (version < kOldestVersion || version > kNewestVersion) {
    return Unimplemented("its version is %d, and this Runnel runs %d to %d; %s", version,
                         kOldestVersion, kNewestVersion,
                         version > kNewestVersion
                             ? "upgrade Runnel, or lower jax_export_calling_convention_version"
                             : "export the model again");
  }
  if (!node.attrs["dim_args_spec"].strings().empty())
    return Unimplemented("dim_args_spec is obsolete; export the model again");
  const auto is_checked = [&](std::string_view check) {
    return std::ranges::count(node.attrs["disabled_checks"].strings(), check) == 0;
  };
  const std::span<const FunctionRef> callbacks = node.attrs["function_list"].functions();
  stablehlo::ImportOptions options = {.checks_shapes = is_checked("shape_assertions"),
                                      .callbacks = {callbacks.begin(), callbacks.end()}};
  const std::span<const std::string> platforms = node.attrs["platforms"].strings();
  const auto cpu = std::ranges::find(platforms, "CPU");
  if (cpu == platforms.end() && !platforms.empty() && is_checked("platform")) {
    return NotFound(
        "the module is for the platforms [%s], and Runnel runs those for CPU, on any device; add "
        "'cpu' to native_serialization_platforms",
        absl::StrJoin(platforms, ", "));
  }
  if (platforms.size() > 1)
    options.platform_index = cpu == platforms.end() ? 0 : static_cast<int>(cpu - platforms.begin());
  return options;
}

absl::Status ExpandModule(Node& node, Region& region, FunctionLibrary& library) {
  ASSIGN_OR_RETURN(const stablehlo::ImportOptions options, OptionsOf(node));
  ASSIGN_OR_RETURN(const stablehlo::Module module,
                   stablehlo::ReadModule(node.attrs["module"].text()));
  xla::Builder builder(library.ops(), library.UnusedName("stablehlo"), PublishTo(library));
  ASSIGN_OR_RETURN(const xla::Edges results, stablehlo::Import(module, options, builder));
  return Finish(builder, results, node, region, library);
}

// Returns the value of `edge` if it is a constant of a few integers, such as a window's size.
Tensor SmallIntegers(Edge edge) {
  while (edge.node->Is("Identity") && edge.node->inputs[0].node->id < edge.node->id)
    edge = edge.node->inputs[0];
  const Literal& literal = edge.node->attrs["value"].literal();
  const bool is_small = edge.node->Is("Const") && kIndexTypes.contains(edge.dtype()) &&
                        literal.shape.num_elements() <= xla::kMaxKnownElements;
  return is_small ? literal.Expand().value_or(Tensor()) : Tensor();
}

// Turns one of the older Xla* ops into a call. The exporter's hints give the operands' shapes, and
// the new function checks that they hold.
absl::Status ExpandGraphOp(Node& node, Region& region, FunctionLibrary& library,
                           StaticShapes& shapes) {
  xla::Builder b(library.ops(), library.UnusedName(absl::StrCat(node.op, "_body")),
                 PublishTo(library));
  b.set_origin(node.name);
  xla::Values operands;
  for (const Edge& input : node.inputs) {
    const Edge argument = b.AddArgument(input.dtype());
    const Shape& shape = shapes[input].shape;
    if (const Tensor value = SmallIntegers(input); value.has_value()) {
      operands.push_back(Constant(b, value));
    } else if (shape.has_rank()) {
      operands.push_back(
          xla::Value::OfShape(b, b.Add("EnsureShape", {argument}, {{"shape", shape}}), shape));
    } else {
      return Unimplemented("the rank of input '%s' is not known; give it one with tf.ensure_shape",
                           input.name());
    }
  }
  ASSIGN_OR_RETURN(const xla::Values results, BuildXlaGraphOp(node, operands, library));
  for (int i = 0; i < std::ssize(results); ++i) shapes.SetShape(node.output(i), results[i].shape());
  return Finish(b, EdgesOf(results), node, region, library);
}

// Gives `shapes` what the graph's placeholders, or the function's attributes, say of the arguments.
void DescribeArguments(const Region& region, const FunctionLibrary& library, StaticShapes& shapes) {
  shapes.Infer(region);
  const Function* function = library.Find(region.name);
  if (function == nullptr) return;
  for (const auto& [index, attrs] : function->argument_attrs) {
    const std::span<const Shape> hints = attrs["_output_shapes"].shapes();
    if (hints.size() == 1 && index >= 0 && index < std::ssize(region.arguments))
      shapes.SetShape(region.arguments[index]->output(), hints[0]);
  }
}

}  // namespace

bool ExpandXlaOps(Region& region, FunctionLibrary& library) {
  const std::vector<Node*> nodes = region.graph.nodes();
  const bool needs_shapes =
      std::ranges::any_of(nodes, [](const Node* node) { return IsXlaGraphOp(*node); });
  // Without kernels, inference follows shapes but computes no values.
  const Device no_kernels;
  StaticShapes shapes(no_kernels, StaticShapes::Trust::kHints);
  if (needs_shapes) DescribeArguments(region, library, shapes);
  bool has_expanded = false;
  for (Node* node : nodes) {
    if (needs_shapes) shapes.Infer({&node, 1});
    if (node->Is("XlaIf") || node->Is("XlaWhile")) {
      GraphBuilder(region.graph, library.ops())
          .Rewrite(*node, node->op.substr(3), node->inputs, node->attrs);
    } else if (node->Is("XlaCallModule") || IsXlaGraphOp(*node)) {
      const absl::Status status = node->Is("XlaCallModule")
                                      ? ExpandModule(*node, region, library)
                                      : ExpandGraphOp(*node, region, library, shapes);
      node->status.Update(status);
      has_expanded = has_expanded || status.ok();
    }
  }
  return has_expanded;
}

}  // namespace runnel
