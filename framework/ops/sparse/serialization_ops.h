#ifndef RUNNEL_FRAMEWORK_OPS_SPARSE_SERIALIZATION_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_SPARSE_SERIALIZATION_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that pack a sparse tensor into three strings or variants, and back. Loops over the rows of a
// sparse tensor carry it in that form.
void DefineSparseSerializationOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SPARSE_SERIALIZATION_OPS_H_
