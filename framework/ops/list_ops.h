#ifndef RUNNEL_FRAMEWORK_OPS_LIST_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_LIST_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// TensorLists, optionals and TensorArrays. Their elements' shapes are part of their values, so
// most of these ops leave the checks to their one kernel, which serves every device.
void DefineListOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_LIST_OPS_H_
