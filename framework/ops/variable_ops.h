#ifndef RUNNEL_FRAMEWORK_OPS_VARIABLE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_VARIABLE_OPS_H_

#include <string_view>

#include "framework/op_def.h"

namespace runnel {

// A plan turns a reference variable into a resource. Its ops then become these, which take a
// handle where the original takes a reference, and pass it on.
inline constexpr std::string_view kAssignRefOp = "_AssignRef";
inline constexpr std::string_view kAssignAddRefOp = "_AssignAddRef";
inline constexpr std::string_view kAssignSubRefOp = "_AssignSubRef";

// On the handle of a reference variable that has no elements, which counts as initialized at once.
inline constexpr std::string_view kStartsEmptyAttr = "_starts_empty";

// Resource and reference variables, and restoring them.
void DefineVariableOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_VARIABLE_OPS_H_
