#ifndef RUNNEL_FRAMEWORK_OPS_QUANTIZED_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_QUANTIZED_FAMILY_H_

namespace runnel {

class OpRegistry;

// The ops that compute on quantized tensors. Dequantize is in the core, since float models keep
// their weights so.
void DefineQuantizedFamily(OpRegistry& ops);

// Its parts. A tensor of the first comes with the floats that its lowest and highest levels stand
// for, and one of the second with scales and zero points.
void DefineRangedOps(OpRegistry& ops);
void DefineUniformOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_QUANTIZED_FAMILY_H_
