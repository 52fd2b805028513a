#ifndef RUNNEL_FRAMEWORK_OPS_SEQUENCE_CTC_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_SEQUENCE_CTC_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// CTCLoss and the two decoders. Their kernels take float64, and float32 is cast to it and back.
void DefineCtcOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SEQUENCE_CTC_OPS_H_
