#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_EXPAND_LOOPS_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_EXPAND_LOOPS_H_

#include <string_view>

#include "absl/status/status.h"
#include "common_runtime/graph/graph_to_function.h"
#include "framework/graph/function.h"
#include "framework/graph/graph.h"

namespace runnel {

// Marks a While whose functions only its own graph knows of, since a client never named them.
inline constexpr std::string_view kOwnsFunctionsAttr = "_owns_functions";

// Rewrites each such loop of `subgraph` as Enter, Merge, Switch, NextIteration and Exit nodes, so
// that a function made from the subgraph needs no other function. `copies` owns the new nodes that
// `subgraph` then refers to.
absl::Status ExpandOwnedLoops(Subgraph& subgraph, const FunctionLibrary& library, Graph& copies);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_EXPAND_LOOPS_H_
