#ifndef RUNNEL_API_C_RANK_SEARCH_H_
#define RUNNEL_API_C_RANK_SEARCH_H_

#include <span>
#include <vector>

#include "common_runtime/passes/static_shapes.h"
#include "framework/graph/graph.h"
#include "framework/tensor/shape.h"

namespace runnel {

// What a node's outputs are like where its shape function cannot be called, because the rank of an
// input or a value that it reads is unknown. It calls the function with each rank that such an
// input may have, and keeps what all the accepted calls agree on. So a MatMul's result has rank 2,
// and no shape function needs code of its own for that.
std::vector<Shape> SearchOutputShapes(const Node& node, std::span<const StaticTensor> inputs);

}  // namespace runnel

#endif  // RUNNEL_API_C_RANK_SEARCH_H_
