#ifndef RUNNEL_KERNELS_FUSION_TRACE_H_
#define RUNNEL_KERNELS_FUSION_TRACE_H_

#include <optional>
#include <span>
#include <vector>

#include "framework/graph.h"
#include "kernels/fusion/expression.h"

namespace runnel::fusion {

// What a fused call's definition gives for inputs of certain shapes, found without running it.
struct Trace {
  // Nothing if the definition would fail. If its last op is Shape, this is what that op returns.
  std::optional<Shape> shape;
  ExpressionRef expression;
  // The inputs whose elements set shapes, and so must stay the same for the trace to hold.
  std::vector<int> inputs_read;
  bool uses_device = false;  // Placement has put some of the definition on an accelerator.
};

Trace TraceDefinition(const Region& definition, std::span<const Tensor* const> inputs);

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_FUSION_TRACE_H_
