#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/ops/core_ops.h"
#include "framework/ops/typed_compositions.h"

// The compositions here leave a node unchanged if they do not know one of its steps, and the run
// then fails for lack of a kernel.

namespace runnel {
namespace {

constexpr std::string_view kUnaryOps[] = {
    "Abs",   "Acos",    "Acosh",      "Asin", "Asinh", "Atan",   "Atanh", "Ceil",
    "Cos",   "Cosh",    "Elu",        "Exp",  "Expm1", "Floor",  "Inv",   "Log",
    "Log1p", "Neg",     "Reciprocal", "Relu", "Relu6", "Rint",   "Round", "Rsqrt",
    "Selu",  "Sigmoid", "Sin",        "Sinh", "Sqrt",  "Square", "Tan",   "Tanh"};

// Builds GELU from the same ops as tf.nn.gelu does.
Edge Gelu(Composer& c, Edge x, bool approximates) {
  const auto times = [&](double factor, Edge y) {
    return c.Add("Mul", {NumberOf(c, x.dtype(), factor), y});
  };
  const auto plus = [&](Edge y, Edge z) { return c.Add("AddV2", {y, z}); };
  const Edge odd =
      approximates
          ? c.Add("Tanh",
                  {times(std::sqrt(2 / std::numbers::pi),
                         plus(x, times(0.044715, c.Add("Mul", {x, c.Add("Mul", {x, x})}))))})
          : c.Add("Erf", {times(1 / std::numbers::sqrt2, x)});
  return c.Add("Mul", {times(0.5, x), plus(NumberOf(c, x.dtype(), 1), odd)});
}

std::optional<Edge> Activate(Composer& c, std::string_view name, Edge x) {
  if (name == "Identity") return x;
  if (std::ranges::count(kUnaryOps, name) > 0) return c.Add(name, {x});
  if (name == "LeakyRelu") {
    const AttrValue* alpha = c.node().attrs.Find("leakyrelu_alpha");
    return c.Add(name, {x}, alpha == nullptr ? AttrMap() : AttrMap{{"alpha", *alpha}});
  }
  if (name == "GeluExact" || name == "GeluApproximate") return Gelu(c, x, name != "GeluExact");
  if (name == "_MklSwish") return c.Add("Mul", {x, c.Add("Sigmoid", {x})});
  if (name != "_FusedHardSwish") return std::nullopt;
  const Edge gate = c.Add("Relu6", {c.Add("AddV2", {x, NumberOf(c, x.dtype(), 3)})});
  return c.Add("Mul", {x, c.Add("Mul", {gate, NumberOf(c, x.dtype(), 1.0 / 6)})});
}

// Applies one of `fused_ops` to `x`, and removes the operands that it takes from `args`.
std::optional<Edge> ApplyStep(Composer& c, std::string_view name, Edge x,
                              std::span<const Edge>& args) {
  const size_t count = name == "FusedBatchNorm" ? 4 : name == "BiasAdd" || name == "Add" ? 1 : 0;
  if (count == 0) return Activate(c, name, x);
  if (args.size() < count) return std::nullopt;
  std::vector<Edge> inputs = {x};
  inputs.insert(inputs.end(), args.begin(), args.begin() + count);
  args = args.subspan(count);
  if (name == "Add") return c.Add("AddV2", inputs);
  const AttrValue format = c.attr("data_format").text().starts_with("NC") ? "NCHW" : "NHWC";
  if (name == "BiasAdd") return c.Add(name, inputs, {{"data_format", format}});
  return c.Add(name, inputs,
               {{"data_format", format}, {"epsilon", c.attr("epsilon")}, {"is_training", false}});
}

void ComposeFusedContraction(Composer& c) {
  if (!c.attr("padding_list").integers().empty()) return;
  AttrMap attrs;
  for (const char* name : {"transpose_a", "transpose_b", "strides", "padding", "explicit_paddings",
                           "data_format", "dilations"}) {
    if (const AttrValue* value = c.node().attrs.Find(name)) attrs.Set(name, *value);
  }
  const std::string plain = c.node().op.substr(std::string_view("_Fused").size());
  std::optional<Edge> y = c.Add(plain, {c.input(0), c.input(1)}, attrs);
  std::span<const Edge> args = std::span(c.node().inputs).subspan(2);
  for (const std::string& step : c.attr("fused_ops").strings()) {
    if (y.has_value()) y = ApplyStep(c, step, *y, args);
  }
  if (y.has_value() && args.empty()) c.SetOutputs({*y});
}

void ComposeBatchNormEx(Composer& c) {
  constexpr int kPlainInputs = 5;
  const std::vector<Edge>& inputs = c.node().inputs;
  AttrMap attrs;
  for (const char* name : {"epsilon", "exponential_avg_factor", "data_format", "is_training"})
    attrs.Set(name, c.attr(name));
  Node* norm =
      c.AddNode("FusedBatchNormV3", {inputs.begin(), inputs.begin() + kPlainInputs}, attrs);
  if (!norm->status.ok()) return;
  Edge sum = norm->output();
  for (const Edge& side_input : std::span(inputs).subspan(kPlainInputs))
    sum = c.Add("AddV2", {sum, side_input});
  const std::optional<Edge> y = Activate(c, c.attr("activation_mode").text(), sum);
  if (!y.has_value()) return;
  std::vector<Edge> outputs = {*y};
  for (int i = 1; i < norm->num_outputs(); ++i) outputs.push_back(norm->output(i));
  c.SetOutputs(outputs);
}

void ComposeUnaryOps(Composer& c) {
  std::optional<Edge> y = c.input(0);
  for (const std::string& name : c.attr("op_names").strings()) {
    if (y.has_value()) y = Activate(c, name, *y);
  }
  if (y.has_value()) c.SetOutputs({*y});
}

void ComposeHashBucket(Composer& c) {
  c.SetOutputs({c.Add("StringToHashBucketFast", {c.Add("AsString", {c.input(0)})},
                      {{"num_buckets", c.attr("num_buckets")}})});
}

}  // namespace

void DefineFusedOps(OpRegistry& ops) {
  const auto contraction = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature)
        .Attrs({"T: floating", "fused_ops: list(string) = []", "epsilon: float = 0.0001",
                "leakyrelu_alpha: float = 0.2"})
        .ComposedBy(ComposeFusedContraction);
  };
  contraction("_FusedMatMul", "(a: T, b: T, args: num_args * T) -> (product: T)")
      .Attrs({"transpose_a: bool = false", "transpose_b: bool = false"});
  // Later files also list the dtypes of _FusedConv2D's arguments, which on a CPU are all T.
  constexpr std::string_view kConvolution =
      "(input: T, filter: T, args: num_args * T) -> (output: T)";
  const auto planar = [&](std::string_view name) -> OpDef& {
    return contraction(name, kConvolution)
        .Attrs({"strides: list(int)", "padding: {SAME, VALID, EXPLICIT}",
                "explicit_paddings: list(int) = []", "data_format: {NHWC, NCHW} = NHWC",
                "dilations: list(int) = [1, 1, 1, 1]"});
  };
  planar("_FusedConv2D").Attrs({"filter_format: {HWIO} = HWIO"});
  planar("_FusedDepthwiseConv2dNative");
  contraction("_FusedConv3D", kConvolution)
      .Attrs({"strides: list(int)", "padding: {SAME, VALID}", "data_format: {NDHWC, NCDHW} = NDHWC",
              "dilations: list(int) = [1, 1, 1, 1, 1]"});
  ops.Define(
         "_FusedBatchNormEx",
         "(x: T, scale: U, offset: U, mean: U, variance: U, side_input: num_side_inputs * T) -> "
         "(y: T, batch_mean: U, batch_variance: U, reserve_space_1: U, reserve_space_2: U, "
         "reserve_space_3: U)")
      .Attrs({"T: floating", "epsilon: float = 0.0001", "exponential_avg_factor: float = 1",
              "num_side_inputs: int = 0", "activation_mode: string = Identity",
              "data_format: {NHWC, NCHW} = NHWC", "is_training: bool = true"})
      .ComposedBy(ComposeBatchNormEx);
  ops.Define("_UnaryOpsComposition", "(x: T) -> (y: T)")
      .Attrs({"T: floating", "op_names: list(string)"})
      .ComposedBy(ComposeUnaryOps);
  ops.Define("_TensorToHashBucketFast", "(input: T) -> (output: int64)")
      .Attrs({"T: integer", "num_buckets: int"})
      .ComposedBy(ComposeHashBucket);
}

}  // namespace runnel
