#ifndef RUNNEL_FRAMEWORK_OPS_GATHER_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_GATHER_OPS_H_

#include <cstdint>
#include <string_view>

#include "framework/graph/op_def.h"
#include "framework/tensor/shape.h"

namespace runnel {

// A GatherPlan is the plan of Gather and GatherV2. It views params as [batches, outer, limit,
// inner], indices as [batches, count], and the output as [batches, outer, count, inner].
struct GatherPlan {
  int64_t batches, outer, limit, inner, count;
  bool checks_empty;  // A bad index is an error even if the slices are empty.
};

// This attribute sets `checks_empty`, because TensorFlow checks a gather from a variable
// differently from a gather from a tensor.
inline constexpr std::string_view kChecksEmptyAttr = "_checks_empty";

// _GatherFromWeight is a Gather whose params are a Weight. It reads the rows from the weight's
// panels or narrow elements, and so needs no plain copy. Only the optimizer makes this op.
inline constexpr std::string_view kGatherFromWeightOp = "_GatherFromWeight";

// A SlicesPlan is the plan of GatherNd and the N-d scatters. Each of `count` index tuples names a
// slice of a tensor whose leading dimensions are `bounds`.
struct SlicesPlan {
  Shape bounds;
  int64_t count = 0;
  int64_t slice_size = 0;
  bool ignores_bad_indices = false;
};

void DefineGatherOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GATHER_OPS_H_
