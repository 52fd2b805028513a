#ifndef RUNNEL_COMMON_RUNTIME_PASSES_AXIS_SLICE_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_AXIS_SLICE_H_

#include <cstdint>
#include <optional>

#include "common_runtime/passes/static_shapes.h"
#include "framework/graph/graph_builder.h"

namespace runnel {

// Python's `x[:, begin:end]` or `x[:, begin]`: a slice along one axis, with constant bounds.
struct AxisSlice {
  // Returns nullopt unless the node is a StridedSlice of that form, of a tensor whose rank is
  // known.
  static std::optional<AxisSlice> Of(const Node& node, const StaticShapes& shapes);

  Edge Apply(const Edge& x, GraphBuilder& builder) const;

  int axis;
  std::optional<int64_t> begin = {}, end = {};
  // A slice that picks takes the one index `begin`, and drops the axis.
  bool picks = false;
};

// Adds a constant vector of int32.
Edge IntVector(const Ints& values, GraphBuilder& builder);

// The axis that a constant names among `rank`, which may count from the end.
std::optional<int> ConstantAxis(const Edge& axis, int rank);

// The axes that a Transpose's constant names, if they are a permutation.
std::optional<Ints> PermutationOf(const Node& transpose);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_AXIS_SLICE_H_
