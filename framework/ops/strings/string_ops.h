#ifndef RUNNEL_FRAMEWORK_OPS_STRINGS_STRING_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_STRINGS_STRING_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Formatting, editing, matching, hashing and converting strings, one by one.
void DefineStringOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_STRINGS_STRING_OPS_H_
