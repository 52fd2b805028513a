#ifndef RUNNEL_KERNELS_CONTRACTION_CHANNEL_STEPS_H_
#define RUNNEL_KERNELS_CONTRACTION_CHANNEL_STEPS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "framework/graph/graph.h"
#include "framework/graph/graph_builder.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// ChannelSteps collects the arithmetic with per-channel constants that follows a matmul or
// convolution, and turns it into an epilogue's bias and normalization. That covers FusedBatchNorm,
// and the Mul and Add that Keras 3 exports for it.
//
// Each step takes its own slot of the epilogue, in the graph's order. No step is merged with
// another or multiplied into the weights, since that would change where sums cancel and overflow.
class ChannelSteps {
 public:
  // `contraction` is a float32 matmul or convolution. The number of channels is known only if its
  // weights are constant, so otherwise only a BiasAdd is absorbed.
  explicit ChannelSteps(const Node& contraction);

  // Absorbs `node`, which consumes `source`, if it is per-channel arithmetic and its slots are
  // free. Returns whether it did.
  bool Absorb(const Node& node, const Node& source);

  // Records the steps in `epilogue`, and appends their operands to `inputs`.
  void AddTo(Epilogue& epilogue, std::vector<Edge>& inputs, GraphBuilder& builder) const;

 private:
  enum Slot : uint8_t { kBias, kMean, kScale, kOffset };
  using Values = std::vector<float>;

  std::optional<Values> PerChannel(const Edge& edge, bool must_be_vector) const;
  bool AbsorbBatchNorm(const Node& node);
  bool AbsorbTerm(const Values& term, Slot earliest);
  bool Fill(Slot slot, const Values& values);

  int64_t channels_ = 0;  // Zero means that the number is unknown.
  int least_rank_ = 0;    // The contraction's result has at least this rank.
  int next_slot_ = kBias;
  std::optional<Edge> given_bias_;
  Tensor bias_, normalization_;
  bool divides_ = false;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CONTRACTION_CHANNEL_STEPS_H_
