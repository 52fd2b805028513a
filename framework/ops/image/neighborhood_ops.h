#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_NEIGHBORHOOD_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_NEIGHBORHOOD_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Patch extraction and morphological dilation, whose plan is a Window; and local response
// normalization.
void DefineNeighborhoodOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_NEIGHBORHOOD_OPS_H_
