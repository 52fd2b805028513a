#ifndef RUNNEL_FRAMEWORK_OPS_FUSED_CALLS_H_
#define RUNNEL_FRAMEWORK_OPS_FUSED_CALLS_H_

#include <string_view>

#include "framework/graph/op_def.h"

// A fused call is one of Runnel's own ops that stands for a piece of a graph, and carries that
// piece as the function that it calls: its *definition*. A kernel may get the same result in any
// faster way, and calls the definition whenever it cannot, which includes every error.
namespace runnel {

// A matmul of queries and keys, a softmax with any scales and masks, and a matmul with values.
inline constexpr std::string_view kAttentionOp = "_Attention";
// Elementwise ops around means of rows, such as a layer normalization.
inline constexpr std::string_view kNormalizationOp = "_Normalization";
// The shape of a value that only another fused call needs, and that is therefore never computed.
inline constexpr std::string_view kShapeOfOp = "_ShapeOf";

inline bool IsFusedCall(std::string_view op) {
  return op == kAttentionOp || op == kNormalizationOp || op == kShapeOfOp;
}

void DefineFusedCalls(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_FUSED_CALLS_H_
