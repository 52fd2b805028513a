#ifndef RUNNEL_FRAMEWORK_OPS_MATH_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_MATH_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineMathFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// Ops that make complex numbers, take them apart or conjugate them.
void DefineComplexOps(OpRegistry& ops);

// The elementwise ops that are seldom hot: special functions, bitwise ops and the like.
void DefineFunctionOps(OpRegistry& ops);

// Dequantize, and the ops that round floats as quantizing and dequantizing them would. Each has an
// AxisPlan over its input, whose middle axis counts the ranges.
void DefineQuantizationOps(OpRegistry& ops);

// Cross and LinSpace.
void DefineVectorOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_MATH_FAMILY_H_
