#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_SUPPRESSION_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_SUPPRESSION_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Non-maximum suppression, in all its versions.
void DefineSuppressionOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_SUPPRESSION_OPS_H_
