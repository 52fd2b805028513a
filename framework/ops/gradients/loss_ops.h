#ifndef RUNNEL_FRAMEWORK_OPS_GRADIENTS_LOSS_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_GRADIENTS_LOSS_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// The cross entropies, which give their own gradients too, and L2Loss. All are compositions.
void DefineLossOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GRADIENTS_LOSS_OPS_H_
