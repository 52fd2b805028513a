#ifndef RUNNEL_FRAMEWORK_OPS_GRADIENTS_ELEMENTWISE_GRADIENTS_H_
#define RUNNEL_FRAMEWORK_OPS_GRADIENTS_ELEMENTWISE_GRADIENTS_H_

#include "framework/op_def.h"

namespace runnel {

// The gradients of activations and of other functions of one operand. All are compositions.
void DefineElementwiseGradients(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GRADIENTS_ELEMENTWISE_GRADIENTS_H_
