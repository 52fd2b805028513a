#ifndef RUNNEL_COMMON_RUNTIME_PASSES_SWITCH_TO_IF_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_SWITCH_TO_IF_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Turns each well-formed region of Switches and Merges into an If: one whose Switches share a
// predicate, whose two sides do not touch, and whose values leave only through its Merges. Other
// passes stay away from nodes that may be dead, so this opens TensorFlow 1 graphs to them.
void ConvertSwitchesToIf(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_SWITCH_TO_IF_H_
