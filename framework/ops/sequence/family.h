#ifndef RUNNEL_FRAMEWORK_OPS_SEQUENCE_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_SEQUENCE_FAMILY_H_

#include "framework/op_def.h"

namespace runnel {

// Fused recurrent cells, and connectionist temporal classification.
void DefineSequenceFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SEQUENCE_FAMILY_H_
