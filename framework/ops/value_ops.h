#ifndef RUNNEL_FRAMEWORK_OPS_VALUE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_VALUE_OPS_H_

#include "framework/graph/op_def.h"

namespace runnel {

// This attribute marks a FakeParam whose value nothing will read.
inline constexpr std::string_view kUnreadAttr = "_unread";

// Ops that supply, pass on, check or describe a tensor.
void DefineValueOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_VALUE_OPS_H_
