#ifndef RUNNEL_FRAMEWORK_OPS_GROUPING_ORDER_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_GROUPING_ORDER_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that place elements among others by size: searches, buckets and ranks.
void DefineOrderOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GROUPING_ORDER_OPS_H_
