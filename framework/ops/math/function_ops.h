#ifndef RUNNEL_FRAMEWORK_OPS_MATH_FUNCTION_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_MATH_FUNCTION_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// The elementwise ops that are seldom hot: special functions, bitwise ops and the like.
void DefineFunctionOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_MATH_FUNCTION_OPS_H_
