#ifndef RUNNEL_FRAMEWORK_OPS_SPARSE_LAYOUT_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_SPARSE_LAYOUT_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that move the entries of sparse tensors, whatever their values.
void DefineSparseLayoutOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SPARSE_LAYOUT_OPS_H_
