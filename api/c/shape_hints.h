#ifndef RUNNEL_API_C_SHAPE_HINTS_H_
#define RUNNEL_API_C_SHAPE_HINTS_H_

#include <span>
#include <vector>

#include "common_runtime/passes/static_shapes.h"
#include "framework/graph/graph.h"
#include "framework/tensor/shape.h"

namespace runnel {

// The sizes that TensorFlow tells a client of, for the few ops whose shape function gives them only
// once it knows more. It is empty for other ops, and may leave out later outputs.
std::vector<Shape> HintedOutputShapes(const Node& node, std::span<const StaticTensor> inputs);

}  // namespace runnel

#endif  // RUNNEL_API_C_SHAPE_HINTS_H_
