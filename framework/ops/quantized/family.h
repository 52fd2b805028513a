#ifndef RUNNEL_FRAMEWORK_OPS_QUANTIZED_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_QUANTIZED_FAMILY_H_

namespace runnel {

class OpRegistry;

// Defines the ops that compute on quantized tensors. Dequantize is a core op instead, since float
// models store their weights quantized.
void DefineQuantizedFamily(OpRegistry& ops);

// The family has two parts. A tensor of a ranged op comes with the floats that its lowest and
// highest levels stand for, and a tensor of a uniform op comes with scales and zero points.
void DefineRangedOps(OpRegistry& ops);
void DefineUniformOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_QUANTIZED_FAMILY_H_
