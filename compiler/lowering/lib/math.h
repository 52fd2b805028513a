#ifndef RUNNEL_COMPILER_LOWERING_LIB_MATH_H_
#define RUNNEL_COMPILER_LOWERING_LIB_MATH_H_

#include "compiler/lowering/lib/array.h"
#include "framework/ops/epilogue_ops.h"

namespace runnel::lowering {

// These follow the formulas of the CPU's kernels, so that both round alike.

Array Activate(Activation activation, Array x, float alpha);
// `rows` is an epilogue's normalization, along the last axis of `x`.
Array Normalize(Array x, Array rows, bool divides);
Array Selu(Array x);
Array Softplus(Array x);
Array IsFinite(Array x);

// On integers, these first check that no divisor is zero and no exponent negative.
Array Divide(Array x, Array y);
Array FloorDivide(Array x, Array y);
Array Remainder(Array x, Array y);
Array FloorRemainder(Array x, Array y);
Array Power(Array x, Array y);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIB_MATH_H_
