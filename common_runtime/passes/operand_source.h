#ifndef RUNNEL_COMMON_RUNTIME_PASSES_OPERAND_SOURCE_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_OPERAND_SOURCE_H_

#include <vector>

#include "framework/graph/graph.h"

namespace runnel {

// The node that computes an operand. Legalization puts casts to float16 or bfloat16 and back
// between two ops on such a dtype. The search skips those casts, so that a pattern is found in any
// dtype.
struct OperandSource {
  // `consumers` is the result of Consumers for the operand's graph.
  static OperandSource Of(const Edge& operand, const std::vector<std::vector<Node*>>& consumers);

  const Node* node;
  // These are the control inputs of `node` and the casts. A consumer that bypasses those nodes must
  // inherit them.
  std::vector<Node*> controls;
  bool is_shared;  // Something else uses the value too.
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_OPERAND_SOURCE_H_
