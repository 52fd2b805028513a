#ifndef RUNNEL_FRAMEWORK_OPS_MATH_VECTOR_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_MATH_VECTOR_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Cross and LinSpace.
void DefineVectorOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_MATH_VECTOR_OPS_H_
