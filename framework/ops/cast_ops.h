#ifndef RUNNEL_FRAMEWORK_OPS_CAST_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_CAST_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Cast and Bitcast.
void DefineCastOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_CAST_OPS_H_
