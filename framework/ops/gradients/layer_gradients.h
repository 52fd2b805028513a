#ifndef RUNNEL_FRAMEWORK_OPS_GRADIENTS_LAYER_GRADIENTS_H_
#define RUNNEL_FRAMEWORK_OPS_GRADIENTS_LAYER_GRADIENTS_H_

#include "framework/op_def.h"

namespace runnel {

// The gradients of BiasAdd, MirrorPad and batch normalization. All are compositions.
void DefineLayerGradients(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GRADIENTS_LAYER_GRADIENTS_H_
