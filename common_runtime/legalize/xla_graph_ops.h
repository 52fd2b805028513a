#ifndef RUNNEL_COMMON_RUNTIME_LEGALIZE_XLA_GRAPH_OPS_H_
#define RUNNEL_COMMON_RUNTIME_LEGALIZE_XLA_GRAPH_OPS_H_

#include "absl/status/statusor.h"
#include "framework/graph/function.h"
#include "framework/graph/graph.h"
#include "framework/ops/xla/value.h"

namespace runnel {

// Whether `node` is one of the older Xla* ops that BuildXlaGraphOp builds.
bool IsXlaGraphOp(const Node& node);

// Builds such a node from the definitions that StableHLO's operations use too.
absl::StatusOr<xla::Values> BuildXlaGraphOp(const Node& node, const xla::Values& operands,
                                            const FunctionLibrary& library);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LEGALIZE_XLA_GRAPH_OPS_H_
