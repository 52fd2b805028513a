#include "common_runtime/passes/weight_views.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "common_runtime/graph/order.h"
#include "common_runtime/passes/static_shapes.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/math/levels.h"
#include "framework/weights/weight.h"

namespace runnel {
namespace {

// Returns nullopt unless all the inputs are constant, and the node's shape function accepts them.
std::optional<Shape> OutputShapeOf(const Node& node) {
  std::vector<StaticTensor> inputs;
  for (const Edge& input : node.inputs) {
    const Literal* literal = ConstantLiteral(input);
    if (literal == nullptr) return std::nullopt;
    inputs.push_back({literal->shape, literal->weight == nullptr ? literal->values : Tensor()});
  }
  const Shape shape = InferOutputShapes(node, inputs)[0];
  return shape.IsFullyKnown() ? std::optional(shape) : std::nullopt;
}

// The values of a constant that broadcasts to `shape`, if it varies along one axis at most.
std::optional<PerChannel> PerChannelOf(const Literal& constant, const Shape& shape) {
  const int64_t count = constant.shape.num_elements();
  const auto& dims = constant.shape.dims();
  const auto axis = static_cast<int>(std::ranges::find(dims, count) - dims.begin());
  if (count > 1 && axis == constant.shape.rank()) return std::nullopt;
  const absl::StatusOr<Tensor> values = constant.Expand();
  if (!values.ok()) return std::nullopt;
  const std::span<const float> all = values->flat<float>();
  return PerChannel{
      {all.begin(), all.end()},
      count == 1 ? 1 : shape.ElementsFrom(shape.rank() - constant.shape.rank() + axis + 1)};
}

// Returns the zero points, scales and offsets that a Dequantize node applies. Its inputs must be
// constant.
std::optional<Dequantization> StepsOf(const Node& node, const Shape& shape) {
  const absl::StatusOr<Tensor> lows = ConstantLiteral(node.inputs[1])->Expand(),
                               highs = ConstantLiteral(node.inputs[2])->Expand();
  const auto axis = static_cast<int>(node.attrs["axis"].integer());
  const int64_t ranges = axis < 0 ? 1 : shape.dim(axis);
  if (!lows.ok() || !highs.ok() || lows->size() != ranges || highs->size() != ranges)
    return std::nullopt;
  const PerChannel empty = {.values = {}, .stride = axis < 0 ? 1 : shape.ElementsFrom(axis + 1)};
  Dequantization steps = {empty, empty, empty};
  for (int64_t i = 0; i < ranges; ++i) {
    const Levels levels = LevelsOf(node.input_types[0], node.attrs["mode"].text(),
                                   node.attrs["narrow_range"].boolean(), lows->data<float>()[i],
                                   highs->data<float>()[i]);
    steps.zero_points.values.push_back(-levels.shift);
    steps.scales.values.push_back(levels.step);
    steps.offsets.values.push_back(levels.origin);
  }
  return steps;
}

// The weight that `node` makes of the one at its input `index`, if that can stay narrow.
std::shared_ptr<Weight> Dequantized(const Node& node, int index) {
  const Literal& source = *ConstantLiteral(node.inputs[index]);
  const Weight& weight = *source.weight;
  if (node.output_types[0] != DataType::kFloat32) return nullptr;
  if (kNarrowWeightTypes.contains(weight.dtype())) {
    std::optional<Dequantization> steps;
    if (node.Is("Cast") && !kQuantizedTypes.contains(weight.dtype())) steps.emplace();
    if (node.Is("Dequantize")) steps = StepsOf(node, source.shape);
    return steps.has_value() ? std::make_shared<Weight>(source.weight, *steps) : nullptr;
  }
  if (weight.narrow() == nullptr) return nullptr;
  // A weight subtracts, then scales, then adds, so the graph must apply these steps in that order.
  Dequantization steps = weight.dequantization();
  const bool may_add = steps.offsets.values.empty(),
             may_scale = may_add && steps.scales.values.empty(),
             may_subtract = may_scale && steps.zero_points.values.empty() && index == 0;
  PerChannel* const step = node.Is("Sub") && may_subtract                    ? &steps.zero_points
                           : node.Is("Mul") && may_scale                     ? &steps.scales
                           : (node.Is("Add") || node.Is("AddV2")) && may_add ? &steps.offsets
                                                                             : nullptr;
  const std::optional<PerChannel> other =
      step != nullptr ? PerChannelOf(*ConstantLiteral(node.inputs[1 - index]), source.shape)
                      : std::nullopt;
  if (!other.has_value()) return nullptr;
  *step = *other;
  return std::make_shared<Weight>(weight.narrow(), std::move(steps));
}

// The attribute that transposes the right factor of `node`, or null if it is no matmul.
const char* TransposingAttrOf(const Node& node) {
  if (node.Is("MatMul")) return "transpose_b";
  return node.Is("BatchMatMul") || node.Is("BatchMatMulV2") ? "adj_y" : nullptr;
}

}  // namespace

bool WeightViews::Fold(Node& node) {
  const auto found = std::ranges::find_if(node.inputs, [](const Edge& input) {
    return ConstantLiteral(input) != nullptr && ConstantLiteral(input)->weight != nullptr;
  });
  if (found == node.inputs.end()) return false;
  // FoldShapes answers these ops without the weight's elements.
  if (node.Is("Shape") || node.Is("Size") || node.Is("Rank")) return true;
  const Literal source = *ConstantLiteral(*found);
  const auto index = static_cast<int>(found - node.inputs.begin());
  const std::optional<Shape> shape = OutputShapeOf(node);
  if (!shape.has_value() || shape->num_elements() != source.weight->size()) return false;
  const Tensor* order = node.Is("Transpose") ? ConstantValue(node.inputs[1]) : nullptr;
  const bool keeps_order =
      node.Is("Reshape") || node.Is("Squeeze") || node.Is("ExpandDims") || node.Is("Identity") ||
      (node.Is("Pack") && node.num_inputs() == 1) ||
      (order != nullptr && std::ranges::is_sorted(order->ToInts()) && order->IntAt(0) == 0);
  std::shared_ptr<Weight> weight =
      keeps_order && index == 0 ? source.weight : Dequantized(node, index);
  if (weight == nullptr) return order != nullptr && AbsorbTranspose(node);
  GraphBuilder(graph_, ops_, &node).RewriteAsConstant(node, Literal::Of(*shape, std::move(weight)));
  return true;
}

bool WeightViews::AbsorbTranspose(const Node& transpose) {
  Ints order = ConstantValue(transpose.inputs[1])->ToInts();
  if (order.size() < 2 || !kFloatTypes.contains(transpose.output_types[0]) ||
      !transpose.control_inputs.empty())
    return false;
  std::swap(order.end()[-1], order.end()[-2]);
  if (!std::ranges::is_sorted(order) || order[0] != 0) return false;
  if (consumers_.empty()) consumers_ = Consumers(graph_);
  const std::vector<Node*>& users = consumers_[transpose.id];
  const auto can_absorb = [&](const Node* user) {
    return TransposingAttrOf(*user) != nullptr && user->inputs[0].node != &transpose &&
           user->inputs[1].node == &transpose;
  };
  if (!std::ranges::all_of(users, can_absorb)) return false;
  for (Node* user : users) {
    if (user->inputs[1].node != &transpose) continue;
    const char* const name = TransposingAttrOf(*user);
    user->attrs.Set(name, !user->attrs[name].boolean());
    user->inputs[1] = transpose.inputs[0];
  }
  return true;
}

}  // namespace runnel
