#ifndef RUNNEL_KERNELS_CPU_FUSION_FUSED_PLAN_H_
#define RUNNEL_KERNELS_CPU_FUSION_FUSED_PLAN_H_

#include <memory>
#include <span>

#include "absl/status/status.h"
#include "framework/base/parallel.h"
#include "framework/execution/buffer_pool.h"
#include "framework/ops/precision.h"
#include "kernels/fusion/expression.h"

namespace runnel::fusion {

// How a fused call is computed, for inputs of the shapes that it was traced with.
class FusedPlan {
 public:
  virtual ~FusedPlan() = default;
  virtual absl::Status Run(std::span<const Tensor* const> inputs, Tensor& output, Workers& workers,
                           BufferPool& buffers) const = 0;
};

// Each takes the expression of a result of `size` elements, and returns null if it has another
// form.

// Takes a few queries at a time through both matmuls. A thread holds their scores, and the keys and
// values of one head, so memory is linear in the sequence. Each row of scores is whole before the
// softmax sees it, so masked rows, NaN and infinity give what the unfused ops give.
std::unique_ptr<FusedPlan> PlanAttention(const Expression& result, int64_t size,
                                         Precision precision);

// Takes a few rows at a time through all the ops.
std::unique_ptr<FusedPlan> PlanNormalization(const Expression& result, int64_t size);

}  // namespace runnel::fusion

#endif  // RUNNEL_KERNELS_CPU_FUSION_FUSED_PLAN_H_
