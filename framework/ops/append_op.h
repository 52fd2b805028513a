#ifndef RUNNEL_FRAMEWORK_OPS_APPEND_OP_H_
#define RUNNEL_FRAMEWORK_OPS_APPEND_OP_H_

#include <string_view>

#include "framework/graph/op_def.h"

namespace runnel {

// _Append is Runnel's own form of ConcatV2 for a tensor that keeps growing. That tensor is the
// start of `buffer`, and has the shape `sizes`. A full buffer is replaced by one of twice its
// length, so n appends cost O(n). The op's plan is a CopyPlan, which copies the buffer only when it
// is replaced.
inline constexpr std::string_view kAppendOp = "_Append";

void DefineAppendOp(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_APPEND_OP_H_
