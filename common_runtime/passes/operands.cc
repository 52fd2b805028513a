#include "common_runtime/passes/operands.h"

#include <algorithm>

#include "framework/graph/graph_builder.h"

namespace runnel {

std::optional<CallLayout> ExpandedCall(const Node& node) {
  const auto is_null = [](const std::unique_ptr<Region>& region) { return region == nullptr; };
  if (node.regions.empty() || std::ranges::any_of(node.regions, is_null)) return std::nullopt;
  return CallLayout::Of(node);
}

bool IsInvariant(const Node& node, const CallLayout& layout, int index) {
  if (!layout.is_loop()) return true;
  const Region& body = *node.regions[layout.body];
  return body.results()[index].node == body.arguments[layout.first_argument + index];
}

bool NamesLastAxis(const Edge& axis, const Shape& shape) {
  const Tensor* value = ConstantValue(axis);
  return value != nullptr && value->size() == 1 &&
         (value->IntAt(0) == -1 || value->IntAt(0) == shape.rank() - 1);
}

}  // namespace runnel
