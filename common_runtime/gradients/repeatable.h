#ifndef RUNNEL_COMMON_RUNTIME_GRADIENTS_REPEATABLE_H_
#define RUNNEL_COMMON_RUNTIME_GRADIENTS_REPEATABLE_H_

#include <span>

#include "absl/status/status.h"
#include "framework/graph/function.h"
#include "framework/graph/graph.h"

namespace runnel {

// Whether a second run of the node gives the same outputs and does no harm, as long as nothing
// writes to the resources that it reads. A random op or a write is not repeatable, nor is a call of
// one.
bool IsRepeatable(const Node& node, const FunctionLibrary& library);

// Fails unless each of `nodes` is repeatable, and the region writes no resource that they take.
absl::Status CheckRepeatable(const Region& region, std::span<Node* const> nodes,
                             const FunctionLibrary& library);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_GRADIENTS_REPEATABLE_H_
