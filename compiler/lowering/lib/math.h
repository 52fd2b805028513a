#ifndef RUNNEL_COMPILER_LOWERING_LIB_MATH_H_
#define RUNNEL_COMPILER_LOWERING_LIB_MATH_H_

#include "compiler/lowering/lib/array.h"
#include "framework/ops/epilogue_ops.h"

namespace runnel::lowering {

// Elementwise formulas that take several IR instructions. The activations are the kernels' own
// templates, from kernels/math/activations.h. Division and powers restate kernels/math/binary.h,
// because the kernels branch on each element and the IR cannot. compiler/jit/each_op_test.cc sets
// the two against each other.

Array Activate(Activation activation, Array x, float alpha);
// Normalizes `x` along its last axis. `rows` holds the mean, scale and offset of an Epilogue.
Array Normalize(Array x, Array rows, bool divides);
Array Selu(Array x);
Array Softplus(Array x);
Array Softsign(Array x);
Array IsFinite(Array x);

// On integers, the functions below first check that no divisor is zero and no exponent is negative.
Array Divide(Array x, Array y);
Array FloorDivide(Array x, Array y);
Array Remainder(Array x, Array y);
Array FloorRemainder(Array x, Array y);
Array Power(Array x, Array y);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIB_MATH_H_
