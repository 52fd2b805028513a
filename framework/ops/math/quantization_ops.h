#ifndef RUNNEL_FRAMEWORK_OPS_MATH_QUANTIZATION_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_MATH_QUANTIZATION_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Dequantize, and the ops that round floats as quantizing and dequantizing them would. Each has an
// AxisPlan over its input, whose middle axis counts the ranges.
void DefineQuantizationOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_MATH_QUANTIZATION_OPS_H_
