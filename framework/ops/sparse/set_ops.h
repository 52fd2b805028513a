#ifndef RUNNEL_FRAMEWORK_OPS_SPARSE_SET_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_SPARSE_SET_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that take the last axis of a sparse tensor for a set or a sequence.
void DefineSetOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SPARSE_SET_OPS_H_
