#ifndef RUNNEL_FRAMEWORK_OPS_STANDARD_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_STANDARD_OPS_H_

#include "framework/graph/op_def.h"

namespace runnel {

// Returns the definitions of all the ops that Runnel knows.
const OpRegistry& StandardOps();

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_STANDARD_OPS_H_
