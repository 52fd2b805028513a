#ifndef RUNNEL_FRAMEWORK_OPS_STRINGS_TOKEN_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_STRINGS_TOKEN_OPS_H_

#include "framework/graph/op_def.h"
#include "framework/tensor/shape.h"

namespace runnel {

// Axes of the input. In each list, the last is the one that varies fastest.
struct ReduceJoinPlan {
  Ints kept;
  Ints joined;
};

// Splitting strings into tokens or characters, and joining those into strings.
void DefineTokenOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_STRINGS_TOKEN_OPS_H_
