#ifndef RUNNEL_FRAMEWORK_OPS_LOOKUP_TABLE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_LOOKUP_TABLE_OPS_H_

#include "framework/op_def.h"

namespace runnel {

void DefineTableOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_LOOKUP_TABLE_OPS_H_
