#ifndef RUNNEL_FRAMEWORK_OPS_GROUPING_UNIQUE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_GROUPING_UNIQUE_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Unique in its four forms, and ListDiff. Unique's plan is its axis, as an int.
void DefineUniqueOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GROUPING_UNIQUE_OPS_H_
