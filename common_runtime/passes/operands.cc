#include "common_runtime/passes/operands.h"

#include <algorithm>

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

}  // namespace runnel
