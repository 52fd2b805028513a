#ifndef RUNNEL_COMMON_RUNTIME_PASSES_WEIGHTED_OPS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_WEIGHTED_OPS_H_

#include <optional>
#include <vector>

#include "framework/graph.h"

namespace runnel {

// A float32 matrix product or convolution whose second input is constant.
struct WeightedOp {
  static std::optional<WeightedOp> Of(const Node& node);

  const Tensor* weights;
  int64_t channels;    // The last dimension of the output.
  bool channels_lead;  // The weights are [channels, ...] rather than [..., channels].
  int least_output_rank;
};

// The only consumer of `node`, if it has just one edge out, or null.
Node* SoleConsumer(const Node& node, const std::vector<std::vector<Node*>>& consumers);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_WEIGHTED_OPS_H_
