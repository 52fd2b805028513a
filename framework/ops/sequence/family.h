#ifndef RUNNEL_FRAMEWORK_OPS_SEQUENCE_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_SEQUENCE_FAMILY_H_

#include "framework/graph/op_def.h"

namespace runnel {

// Fused recurrent cells, and connectionist temporal classification.
void DefineSequenceFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// CTCLoss and the two decoders. Their kernels take float64, and float32 is cast to it and back.
void DefineCtcOps(OpRegistry& ops);

// GRUBlockCell and its gradient, as compositions.
void DefineGruOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SEQUENCE_FAMILY_H_
