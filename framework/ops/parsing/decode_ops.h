#ifndef RUNNEL_FRAMEWORK_OPS_PARSING_DECODE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_PARSING_DECODE_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Raw bytes, CSV, JSON, serialized tensors and compressed data.
void DefineDecodeOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_PARSING_DECODE_OPS_H_
