#ifndef RUNNEL_COMMON_RUNTIME_LEGALIZE_EXPAND_XLA_H_
#define RUNNEL_COMMON_RUNTIME_LEGALIZE_EXPAND_XLA_H_

#include "framework/graph/function.h"
#include "framework/graph/graph.h"

namespace runnel {

// Turns each XlaCallModule, and each older Xla* op that has neither a kernel nor a composition,
// into a call of an ordinary function, which `library` gains. A fault becomes the node's status.
// The region must be in topological order. Returns whether it has new calls.
bool ExpandXlaOps(Region& region, FunctionLibrary& library);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LEGALIZE_EXPAND_XLA_H_
