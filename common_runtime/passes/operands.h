#ifndef RUNNEL_COMMON_RUNTIME_PASSES_OPERANDS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_OPERANDS_H_

#include <optional>

#include "common_runtime/graph/calls.h"
#include "framework/graph/graph.h"

namespace runnel {

// Returns the layout of a calling node whose callees all have regions, and otherwise nullopt.
// Passes may change the operands of only such a node.
std::optional<CallLayout> ExpandedCall(const Node& node);

// Whether a loop's body returns operand `index` unchanged. Every operand of another call counts as
// invariant.
bool IsInvariant(const Node& node, const CallLayout& layout, int index);

// Whether `axis` is a constant that names just the last axis of a tensor of that shape.
bool NamesLastAxis(const Edge& axis, const Shape& shape);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_OPERANDS_H_
