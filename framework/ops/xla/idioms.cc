#include "framework/ops/xla/idioms.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "framework/graph/graph_builder.h"
#include "framework/ops/xla/value.h"

namespace runnel::xla {
namespace {

// Returns whether `edge` is a float constant of rank 0 that equals `number`.
bool IsScalar(const Edge& edge, double number) {
  return kFloatTypes.contains(edge.dtype()) && ScalarOf(edge) == number &&
         ConstantValue(edge)->rank() == 0;
}

Ints AxesOf(const Node& reduction) {
  const Tensor* axes = ConstantValue(reduction.inputs[1]);
  return axes == nullptr ? Ints() : axes->ToInts();
}

// Returns whether `edge` is the reduction `op` of each row of `x`, in a form that broadcasts back.
bool ReducesRows(const Builder& b, const Edge& edge, std::string_view op, const Edge& x) {
  const Node& node = *edge.node;
  if (!node.Is(op) || node.inputs[0] != x) return false;
  const int rank = b.ShapeOf(x).rank();
  return AxesOf(node) == Ints{rank - 1} && (rank == 1 || node.attrs["keep_dims"].boolean());
}

// Returns x if `shifted` is x minus the maximum of each row, and `sum` adds up the exponentials of
// `shifted`.
std::optional<Edge> LogitsOf(const Builder& b, const Edge& shifted, const Edge& sum) {
  if (!shifted.node->Is("Sub") || !sum.node->Is("Sum")) return std::nullopt;
  const Edge x = shifted.node->inputs[0], powers = sum.node->inputs[0];
  const bool is_softmax = kFloatTypes.contains(x.dtype()) && powers.node->Is("Exp") &&
                          powers.node->inputs[0] == shifted && ReducesRows(b, sum, "Sum", powers) &&
                          ReducesRows(b, shifted.node->inputs[1], "Max", x);
  return is_softmax ? std::optional(x) : std::nullopt;
}

// ReduceWindow sums windows by a depthwise convolution with a filter that it fills with ones.
std::optional<Edge> AsAveragePool(Builder& b, const Node& sums, const Edge& divisor) {
  const Node& filter = *sums.inputs[1].node;
  if (!filter.Is("Fill") || !IsScalar(filter.inputs[1], 1)) return std::nullopt;
  const Tensor* sizes = ConstantValue(filter.inputs[0]);
  if (sizes == nullptr || sums.attrs["padding"].text() != "VALID") return std::nullopt;
  const std::vector<int64_t> window = {1, sizes->IntAt(0), sizes->IntAt(1), 1};
  if (!IsScalar(divisor, static_cast<double>(window[1] * window[2]))) return std::nullopt;
  return b.Add("AvgPool", {sums.inputs[0]},
               {{"ksize", window}, {"strides", sums.attrs["strides"]}, {"padding", "VALID"}});
}

// Returns x if `edge` is 1 + exp(-x).
std::optional<Edge> SigmoidOperand(const Edge& edge) {
  for (int i = 0; i < 2 && edge.node->Is("AddV2"); ++i) {
    const Node& power = *edge.node->inputs[i].node;
    if (IsScalar(edge.node->inputs[1 - i], 1) && power.Is("Exp") && power.inputs[0].node->Is("Neg"))
      return power.inputs[0].node->inputs[0];
  }
  return std::nullopt;
}

std::optional<Edge> RecognizeQuotient(Builder& b, const Edge& dividend, const Edge& divisor) {
  const Node& node = *dividend.node;
  if (node.Is("Exp")) {
    const std::optional<Edge> logits = LogitsOf(b, node.inputs[0], divisor);
    return logits.has_value() ? std::optional(b.Add("Softmax", {*logits})) : std::nullopt;
  }
  if (const std::optional<Edge> x = SigmoidOperand(divisor); x.has_value() && IsScalar(dividend, 1))
    return b.Add("Sigmoid", {*x});
  if (node.Is("DepthwiseConv2dNative")) return AsAveragePool(b, node, divisor);
  if (!node.Is("Sum")) return std::nullopt;
  const Shape shape = b.ShapeOf(node.inputs[0]);
  int64_t count = 1;
  for (const int64_t axis : AxesOf(node))
    count = MultiplyDims(count, axis < shape.rank() ? shape.dim(static_cast<int>(axis)) : 0);
  if (count <= 0 || !IsScalar(divisor, static_cast<double>(count))) return std::nullopt;
  return b.Add("Mean", node.inputs, {{"keep_dims", node.attrs["keep_dims"]}});
}

std::optional<Edge> RecognizeBound(Builder& b, std::string_view op, const Edge& x,
                                   const Edge& bound) {
  if (op == "Minimum" && x.node->Is("Relu") && IsScalar(bound, 6))
    return b.Add("Relu6", {x.node->inputs[0]});
  // Clamping a variance at zero is part of a normalization, and must not be taken for a ReLU.
  const bool is_variance = x.node->Is("Sub") && x.node->inputs[0].node->Is("Mean");
  if (op == "Maximum" && IsScalar(bound, 0) && !is_variance) return b.Add("Relu", {x});
  if (op == "Maximum" && IsScalar(bound, -std::numeric_limits<double>::infinity())) return x;
  return std::nullopt;
}

}  // namespace

std::optional<Edge> RecognizeIdiom(Builder& builder, std::string_view op, const Edges& inputs) {
  if (inputs.size() != 2 || inputs[0].dtype() != inputs[1].dtype()) return std::nullopt;
  const Edge &x = inputs[0], &y = inputs[1];
  if (op == "RealDiv") return RecognizeQuotient(builder, x, y);
  if (op == "Sub" && IsScalar(y, 0) && !std::signbit(ScalarOf(y).value_or(-1))) return x;
  if (op == "Sub" && y.node->Is("Log")) {
    const std::optional<Edge> logits = LogitsOf(builder, x, y.node->inputs[0]);
    if (logits.has_value()) return builder.Add("LogSoftmax", {*logits});
  }
  const std::optional<Edge> bounded = RecognizeBound(builder, op, x, y);
  return bounded.has_value() ? bounded : RecognizeBound(builder, op, y, x);
}

Edge InsertAxes(Builder& builder, Edge x, std::span<const int64_t> positions) {
  const Node& node = *x.node;
  const bool is_reduction = node.Is("Sum") || node.Is("Mean") || node.Is("Max") || node.Is("Min");
  if (is_reduction && !positions.empty() && !node.attrs["keep_dims"].boolean() &&
      std::ranges::equal(AxesOf(node), positions))
    return builder.Add(node.op, node.inputs, {{"keep_dims", true}});
  for (const int64_t position : positions)
    x = builder.Add("ExpandDims", {x, builder.Constant(Tensor::Scalar(position))});
  return x;
}

}  // namespace runnel::xla
