#ifndef RUNNEL_FRAMEWORK_OPS_GRADIENTS_QUANTIZATION_GRADIENTS_H_
#define RUNNEL_FRAMEWORK_OPS_GRADIENTS_QUANTIZATION_GRADIENTS_H_

#include "framework/op_def.h"

namespace runnel {

// The gradients of the FakeQuant ops, for training that is aware of quantization.
void DefineQuantizationGradients(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GRADIENTS_QUANTIZATION_GRADIENTS_H_
