#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_EXPAND_LOOPS_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_EXPAND_LOOPS_H_

#include <string_view>

#include "absl/status/status.h"
#include "common_runtime/graph/graph_to_function.h"
#include "framework/function.h"
#include "framework/graph.h"

namespace runnel {

// Marks a While whose functions only its own graph knows of, since a client never named them.
inline constexpr std::string_view kOwnsFunctionsAttr = "_owns_functions";

// Spells each such loop of `subgraph` in Enter, Merge, Switch, NextIteration and Exit, so that a
// function of it is complete by itself. `copies` gets the nodes that `subgraph` then refers to.
absl::Status ExpandOwnedLoops(Subgraph& subgraph, const FunctionLibrary& library, Graph& copies);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_EXPAND_LOOPS_H_
