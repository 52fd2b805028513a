#ifndef RUNNEL_COMMON_RUNTIME_PLACEMENT_NARROW_FACTORS_H_
#define RUNNEL_COMMON_RUNTIME_PLACEMENT_NARROW_FACTORS_H_

#include "common_runtime/placement/assignment.h"
#include "framework/graph/graph.h"
#include "framework/graph/op_def.h"

namespace runnel {

// Gives a float16 or bfloat16 matmul or convolution on the accelerator its 16-bit operands again,
// which legalization had widened to float32. Tensor cores multiply those exactly and sum in
// float32, so the result is the same.
void NarrowFactors(Region& region, Assignment& assignment, const OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PLACEMENT_NARROW_FACTORS_H_
