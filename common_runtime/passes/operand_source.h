#ifndef RUNNEL_COMMON_RUNTIME_PASSES_OPERAND_SOURCE_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_OPERAND_SOURCE_H_

#include <vector>

#include "framework/graph.h"

namespace runnel {

// The node that computes an operand. Legalization puts casts to float16 or bfloat16 and back
// between two ops on such a dtype, and this sees through them, so that a pattern is found in any
// dtype.
struct OperandSource {
  // `consumers` is as Consumers gives it.
  static OperandSource Of(const Edge& operand, const std::vector<std::vector<Node*>>& consumers);

  const Node* node;
  // What `node` and the casts wait for. A consumer that bypasses them must wait for it instead.
  std::vector<Node*> controls;
  bool is_shared;  // Something else uses the value too.
};

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_OPERAND_SOURCE_H_
