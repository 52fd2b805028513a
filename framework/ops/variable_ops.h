#ifndef RUNNEL_FRAMEWORK_OPS_VARIABLE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_VARIABLE_OPS_H_

#include <array>
#include <string>
#include <string_view>

#include "framework/op_def.h"

namespace runnel {

// A plan turns a reference variable into a resource. Its ops then become their twins, which take
// and give handles where the originals take and give references.
std::string HandleFormOf(std::string_view op);
bool IsHandleForm(std::string_view op);
// Returns the twin, which has no shape function. Both ops write.
OpDef& DefineHandleForm(OpRegistry& ops, OpDef& op);

// How the names of the scatters into variables end. Those by rows, or by tuples of indices.
inline constexpr std::array kRowCombiners = {"Update", "Add", "Sub", "Mul", "Div", "Min", "Max"};
inline constexpr std::array kNdCombiners = {"NdUpdate", "NdAdd", "NdSub", "NdMin", "NdMax"};

// On the handle of a reference variable that has no elements, which counts as initialized at once.
inline constexpr std::string_view kStartsEmptyAttr = "_starts_empty";

// On a RestoreV2: the outputs, in order, that are not read from the checkpoint. Each is a bool that
// nothing uses.
inline constexpr std::string_view kSkippedOutputsAttr = "_skipped_outputs";

// A VarHandleOp with this shared name makes a new variable each time it runs, which lives as long
// as its handle. A plan has the op kAnonymousHandleOp in its place, so that no pass goes by the
// name.
inline constexpr std::string_view kAnonymousName = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";
inline constexpr std::string_view kAnonymousHandleOp = "_AnonymousVarHandleOp";

// Resource and reference variables, and saving and restoring them.
void DefineVariableOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_VARIABLE_OPS_H_
