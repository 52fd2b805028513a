#ifndef RUNNEL_COMMON_RUNTIME_PLACEMENT_NARROW_FACTORS_H_
#define RUNNEL_COMMON_RUNTIME_PLACEMENT_NARROW_FACTORS_H_

#include "common_runtime/placement/assignment.h"
#include "framework/graph.h"
#include "framework/op_def.h"

namespace runnel {

// Legalizing computes a float16 or bfloat16 contraction in float32, from widened factors. Where it
// runs on the device, this gives it the 16-bit factors again. Tensor cores multiply those exactly
// and sum in float32, so the result is the same.
void NarrowFactors(Region& region, Assignment& assignment, const OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PLACEMENT_NARROW_FACTORS_H_
