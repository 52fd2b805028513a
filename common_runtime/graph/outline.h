#ifndef RUNNEL_COMMON_RUNTIME_GRAPH_OUTLINE_H_
#define RUNNEL_COMMON_RUNTIME_GRAPH_OUTLINE_H_

#include <string>

#include "absl/status/statusor.h"
#include "common_runtime/graph/graph_to_function.h"
#include "framework/function.h"
#include "framework/graph.h"

namespace runnel {

// Replaces `subgraph` by a call of its function, which is added to `library`, and returns the call.
// The rest of the region may use only the subgraph's outputs, and wait only for its control
// outputs. Nothing changes on an error, which includes a path that leaves the subgraph and comes
// back.
absl::StatusOr<Node*> ReplaceWithCall(Region& region, const Subgraph& subgraph,
                                      const std::string& name, FunctionLibrary& library);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRAPH_OUTLINE_H_
