#ifndef RUNNEL_FRAMEWORK_OPS_MATH_COMPLEX_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_MATH_COMPLEX_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that make complex numbers, take them apart or conjugate them.
void DefineComplexOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_MATH_COMPLEX_OPS_H_
