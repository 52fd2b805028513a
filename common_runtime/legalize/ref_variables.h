#ifndef RUNNEL_COMMON_RUNTIME_LEGALIZE_REF_VARIABLES_H_
#define RUNNEL_COMMON_RUNTIME_LEGALIZE_REF_VARIABLES_H_

#include "framework/graph/graph.h"

namespace runnel {

// Turns TensorFlow 1's reference variables into resources, so that nothing later need know of
// references. A consumer that wants the value reads it once its other inputs are ready.
void LowerRefVariables(Region& region, const OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LEGALIZE_REF_VARIABLES_H_
