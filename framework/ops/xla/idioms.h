#ifndef RUNNEL_FRAMEWORK_OPS_XLA_IDIOMS_H_
#define RUNNEL_FRAMEWORK_OPS_XLA_IDIOMS_H_

#include <optional>
#include <span>
#include <string_view>

#include "framework/ops/xla/builder.h"

// XLA has no mean, softmax, pooling or activation, so JAX expands them. These functions see the
// last step of such a formula as it is built, and make the op that has a tuned kernel instead.
namespace runnel::xla {

// Returns a replacement for the elementwise `op` of `inputs`, if that op completes a known formula.
// The result has the shape that `op` would give.
std::optional<Edge> RecognizeIdiom(Builder& builder, std::string_view op, const Edges& inputs);

// Returns `x` with axes of size 1 at `positions`, which ascend. A reduction keeps its axes instead.
Edge InsertAxes(Builder& builder, Edge x, std::span<const int64_t> positions);

}  // namespace runnel::xla

#endif  // RUNNEL_FRAMEWORK_OPS_XLA_IDIOMS_H_
