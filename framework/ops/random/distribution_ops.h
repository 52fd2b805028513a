#ifndef RUNNEL_FRAMEWORK_OPS_RANDOM_DISTRIBUTION_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_RANDOM_DISTRIBUTION_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that fill a tensor of a given shape with samples. A distribution's parameters come last.
void DefineDistributionOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_RANDOM_DISTRIBUTION_OPS_H_
