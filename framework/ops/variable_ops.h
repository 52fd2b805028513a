#ifndef RUNNEL_FRAMEWORK_OPS_VARIABLE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_VARIABLE_OPS_H_

#include <array>
#include <string>
#include <string_view>

#include "framework/graph/op_def.h"

namespace runnel {

// Legalization turns each reference variable into a resource. An op on references is then replaced
// by its *handle form*, which takes and returns handles where the original has references.
std::string HandleFormOf(std::string_view op);
bool IsHandleForm(std::string_view op);
// Defines and returns the handle form of `op`, without a shape function, and marks both ops as
// writes.
OpDef& DefineHandleForm(OpRegistry& ops, OpDef& op);

// These suffixes end the names of the scatters into variables, by rows and by tuples of indices.
inline constexpr std::array kRowCombiners = {"Update", "Add", "Sub", "Mul", "Div", "Min", "Max"};
inline constexpr std::array kNdCombiners = {"NdUpdate", "NdAdd", "NdSub", "NdMin", "NdMax"};

// This attribute marks the handle of a reference variable that has no elements, which counts as
// initialized from the start.
inline constexpr std::string_view kStartsEmptyAttr = "_starts_empty";

// This attribute of a RestoreV2 lists, in order, the outputs that are not read from the checkpoint.
// Each such output is a bool that nothing uses.
inline constexpr std::string_view kSkippedOutputsAttr = "_skipped_outputs";

// A VarHandleOp with this shared name makes a new variable each time it runs, which lives as long
// as its handle. A plan has kAnonymousHandleOp in its place, so that no pass identifies the
// variable by that name.
inline constexpr std::string_view kAnonymousName = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";
inline constexpr std::string_view kAnonymousHandleOp = "_AnonymousVarHandleOp";

// Resource and reference variables, and saving and restoring them.
void DefineVariableOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_VARIABLE_OPS_H_
