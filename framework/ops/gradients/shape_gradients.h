#ifndef RUNNEL_FRAMEWORK_OPS_GRADIENTS_SHAPE_GRADIENTS_H_
#define RUNNEL_FRAMEWORK_OPS_GRADIENTS_SHAPE_GRADIENTS_H_

#include "framework/op_def.h"

namespace runnel {

// The arithmetic on shapes that gradients need. BroadcastGradientArgs has the two lists of axes for
// its plan, as a std::array<Ints, 2>.
void DefineShapeGradients(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GRADIENTS_SHAPE_GRADIENTS_H_
