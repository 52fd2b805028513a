#include "kernels/fusion/attention_form.h"

#include <utility>

namespace runnel::fusion {
namespace {

using Kind = Expression::Kind;

Ints Extended(Ints axes, std::initializer_list<int64_t> more) {
  axes.insert(axes.end(), more);
  return axes;
}

}  // namespace

std::optional<AttentionForm> FindAttentionForm(const Expression& result, int64_t size) {
  if (result.kind != Kind::kWeightedSum || result.rows * result.width != size) return std::nullopt;
  const Expression &weights = *result.operands[0], &values = *result.operands[1];
  const Expression* scores = FindPart(weights, Kind::kScores);
  const std::optional<Layout> output = result.layout.Inverse();
  if (scores == nullptr || !output.has_value()) return std::nullopt;
  ExpressionRef queries = scores->operands[0], keys = scores->operands[1];
  for (const ExpressionRef& operand : {queries, keys, result.operands[1]}) {
    if (FindPart(*operand, Kind::kScores) != nullptr) return std::nullopt;
  }
  const int64_t length = result.length, depth = scores->length, width = result.width;

  std::vector<Layout> layouts = {*output};
  if (!layouts[0].TakeLast(width).has_value() || !CollectOuterLayouts(weights, {length}, layouts) ||
      !CollectOuterLayouts(*queries, {length, depth}, layouts) ||
      !CollectOuterLayouts(*keys, {length, depth}, layouts) ||
      !CollectOuterLayouts(values, {length, width}, layouts))
    return std::nullopt;
  const std::optional<Ints> common = CommonAxes(layouts);
  if (!common.has_value()) return std::nullopt;
  // An axis of size 1 is appended, to serve as the query axis if no other axis can.
  const Ints outer = Extended(*common, {1});
  const int key_axis = static_cast<int>(outer.size());
  const Ints score_axes = Extended(outer, {length}), factor_axes = Extended(score_axes, {depth}),
             value_axes = Extended(score_axes, {width});
  if (VariesAlong(*queries, factor_axes, key_axis)) std::swap(queries, keys);
  if (VariesAlong(*queries, factor_axes, key_axis)) return std::nullopt;
  int query_axis = key_axis - 1;
  for (int axis = 0; axis < key_axis; ++axis) {
    if (outer[axis] >= outer[query_axis] && !VariesAlong(*keys, factor_axes, axis) &&
        !VariesAlong(values, value_axes, axis))
      query_axis = axis;
  }

  std::optional<Ints> output_strides = StridesAlong(*output, Extended(outer, {width}));
  if (!output_strides.has_value()) return std::nullopt;
  return AttentionForm{.sizes = {outer, query_axis, length, depth, width},
                       .queries = {queries, {factor_axes, query_axis, key_axis + 1}},
                       .keys = {keys, {factor_axes, key_axis, key_axis + 1}},
                       .weights = {result.operands[0], {score_axes, query_axis, key_axis}},
                       .values = {result.operands[1], {value_axes, key_axis, key_axis + 1}},
                       .output_strides = *std::move(output_strides)};
}

}  // namespace runnel::fusion
