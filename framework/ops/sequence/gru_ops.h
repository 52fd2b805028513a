#ifndef RUNNEL_FRAMEWORK_OPS_SEQUENCE_GRU_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_SEQUENCE_GRU_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// GRUBlockCell and its gradient, as compositions.
void DefineGruOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SEQUENCE_GRU_OPS_H_
