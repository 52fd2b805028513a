#ifndef RUNNEL_FRAMEWORK_OPS_SHAPE_PATTERN_H_
#define RUNNEL_FRAMEWORK_OPS_SHAPE_PATTERN_H_

#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"

namespace runnel {

// Checks an op's input shapes against a pattern such as "bC,b->b,bC", and sets its output shapes. A
// letter stands for one size throughout, and a capital for a size that is not zero. '?' is any
// size, '0' is zero, and '*' is one run of axes throughout.
absl::Status MatchShapes(ShapeContext& c, std::string_view pattern);
ShapeFunction ShapePattern(std::string_view pattern);

// Passes on its first input, if all of its inputs match a pattern.
inline constexpr std::string_view kMatchShapesOp = "_MatchShapes";
void DefineMatchShapesOp(OpRegistry& ops);

// Returns the first of `values`, after a run-time check that they match the inputs of `pattern`. A
// composition needs this check where its parts would accept, or broadcast, shapes that the original
// op refuses.
Edge Matched(GraphBuilder& builder, std::string_view pattern, std::vector<Edge> values);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SHAPE_PATTERN_H_
