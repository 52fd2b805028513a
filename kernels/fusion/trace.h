#ifndef RUNNEL_KERNELS_FUSION_TRACE_H_
#define RUNNEL_KERNELS_FUSION_TRACE_H_

#include <optional>
#include <span>
#include <vector>

#include "framework/graph/graph.h"
#include "kernels/fusion/expression.h"

namespace runnel::fusion {

// A Trace describes the result of a fused call's definition for inputs of certain shapes. It is
// derived symbolically, without running the definition.
struct Trace {
  // The shape is absent if the definition would fail. If the definition's last op is Shape, this is
  // the value that the op returns.
  std::optional<Shape> shape;
  ExpressionRef expression;
  // These inputs have elements that determine shapes, so the trace holds only while they stay the
  // same.
  std::vector<int> inputs_read;
  bool uses_device = false;  // Placement has put some of the definition on an accelerator.
};

Trace TraceDefinition(const Region& definition, std::span<const Tensor* const> inputs);

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_FUSION_TRACE_H_
