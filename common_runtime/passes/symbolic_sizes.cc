#include "common_runtime/passes/symbolic_sizes.h"

#include <algorithm>

#include "common_runtime/passes/axis_slice.h"
#include "framework/graph/graph_builder.h"

namespace runnel {

SymbolicSizes::Sizes SymbolicSizes::OfTensor() const {
  Sizes sizes;
  for (const int64_t size : shapes_[tensor_].shape.dims())
    sizes.push_back(size == kUnknownDim ? SymbolicSize{1, 1U << sizes.size()} : SymbolicSize{size});
  return sizes;
}

std::optional<SymbolicSize> SymbolicSizes::Product(std::span<const SymbolicSize> sizes) {
  SymbolicSize product;
  for (const auto& [factor, axes] : sizes) {
    if (factor < 0 || factor > INT32_MAX || (product.axes & axes) != 0) return std::nullopt;
    product = {product.factor * factor, product.axes | axes};
    if (product.factor > INT32_MAX) return std::nullopt;
  }
  return product;
}

std::optional<SymbolicSizes::Sizes> SymbolicSizes::Choose(const Node& node,
                                                          const Sizes& from) const {
  const int64_t count = std::ssize(from);
  Ints indices;
  if (node.Is("GatherV2")) {
    const Tensor *given = ConstantValue(node.inputs[1]), *axis = ConstantValue(node.inputs[2]);
    if (given == nullptr || axis == nullptr || axis->ToInts() != Ints{0} ||
        node.attrs["batch_dims"].integer() != 0)
      return std::nullopt;
    indices = given->ToInts();
  } else if (const std::optional<AxisSlice> slice = AxisSlice::Of(node, shapes_)) {
    const auto from_start = [&](int64_t index) { return index < 0 ? index + count : index; };
    const int64_t begin = from_start(slice->begin.value_or(0));
    const int64_t end = slice->picks ? begin + 1 : from_start(slice->end.value_or(count));
    if (begin < 0 || end > count) return std::nullopt;
    for (int64_t index = begin; index < end; ++index) indices.push_back(index);
  } else {
    return std::nullopt;
  }
  Sizes chosen;
  for (const int64_t index : indices) {
    if (index < 0 || index >= count) return std::nullopt;
    chosen.push_back(from[index]);
  }
  return chosen;
}

std::optional<SymbolicSizes::Sizes> SymbolicSizes::Of(const Edge& edge, int depth) {
  constexpr int kMostDepth = 5;
  const Node& node = *edge.node;
  const Shape& shape = shapes_[edge].shape;
  if (depth > kMostDepth || !kIndexTypes.contains(edge.dtype()) || !shape.IsFullyKnown() ||
      shape.rank() > 1 || shape.num_elements() > kHighestRank)
    return std::nullopt;
  controls_.insert(controls_.end(), node.control_inputs.begin(), node.control_inputs.end());
  Sizes sizes;
  if (const Tensor* value = ConstantValue(edge)) {
    for (const int64_t number : value->ToInts()) sizes.push_back({number});
    return sizes;
  }
  if (node.Is("Shape")) return node.inputs[0] == tensor_ ? std::optional(OfTensor()) : std::nullopt;
  const int operands = node.Is("Pack") || node.Is("Mul") ? node.num_inputs()
                       : node.Is("ConcatV2")             ? node.num_inputs() - 1
                       : node.Is("GatherV2") || node.Is("StridedSlice") || node.Is("Prod") ? 1
                                                                                           : 0;
  if (operands == 0 || operands > kHighestRank) return std::nullopt;
  for (int i = 0; i < operands; ++i) {
    const std::optional<Sizes> part = Of(node.inputs[i], depth + 1);
    if (!part.has_value()) return std::nullopt;
    sizes.insert(sizes.end(), part->begin(), part->end());
  }
  if (node.Is("Pack") || node.Is("ConcatV2")) return sizes;
  if (!node.Is("Mul") && !node.Is("Prod")) return Choose(node, sizes);
  const std::optional<SymbolicSize> product = Product(sizes);
  return product.has_value() && shape.is_scalar() ? std::optional(Sizes{*product}) : std::nullopt;
}

}  // namespace runnel
