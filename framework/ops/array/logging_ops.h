#ifndef RUNNEL_FRAMEWORK_OPS_ARRAY_LOGGING_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_ARRAY_LOGGING_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Print, PrintV2 and Timestamp.
void DefineLoggingOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_ARRAY_LOGGING_OPS_H_
