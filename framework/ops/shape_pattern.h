#ifndef RUNNEL_FRAMEWORK_OPS_SHAPE_PATTERN_H_
#define RUNNEL_FRAMEWORK_OPS_SHAPE_PATTERN_H_

#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "framework/graph_builder.h"
#include "framework/op_def.h"

namespace runnel {

// A pattern such as "bC,b->b,bC" relates the shapes of an op's inputs and outputs. A letter stands
// for one size throughout, and a capital for one that is not zero. '?' is any size, '0' is zero,
// and
// '*' is one run of axes throughout.
absl::Status MatchShapes(ShapeContext& c, std::string_view pattern);
ShapeFunction ShapePattern(std::string_view pattern);

// Passes on its first input, if all of its inputs match a pattern.
inline constexpr std::string_view kMatchShapesOp = "_MatchShapes";
void DefineMatchShapesOp(OpRegistry& ops);

// The first of `values`, once they match the inputs of `pattern`. A composition needs this where
// its parts would accept, or broadcast, what the whole does not.
Edge Matched(GraphBuilder& builder, std::string_view pattern, std::vector<Edge> values);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SHAPE_PATTERN_H_
