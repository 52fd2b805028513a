#include <utility>

#include "compiler/lowering/all_rules.h"
#include "compiler/lowering/kernel_rules.h"
#include "compiler/lowering/rules.h"
#include "framework/ops/fused_calls.h"
#include "kernels/gpu/attention_tiling.h"

namespace runnel::lowering {
namespace {

absl::Status Inline(Op& op) {
  ASSIGN_OR_RETURN(Items results, op.context().Lower(*op.step().callees[0], op.items()));
  return op.ReturnAll(std::move(results));
}

// Inlines a definition of which only the shapes are wanted. Library calls are turned off meanwhile,
// because they could not be removed as dead code.
absl::Status InlineWithoutKernels(Op& op) {
  const bool stands_alone = std::exchange(op.context().stands_alone, true);
  absl::Status status = Inline(op);
  op.context().stands_alone = stands_alone;
  return status;
}

// Returns the operand of an inlined attention's last matmul that holds the attention weights, if
// those are larger than all of the op's inputs.
const ir::Value* FindLargeWeights(Op& op, const ir::Value* result) {
  while (result->MadeBy(Opcode::kView) != nullptr) result = result->source->operands[0];
  if (result->MadeBy(Opcode::kDot) == nullptr) return nullptr;
  Dim inputs = 0;
  for (int i = 0; i < op.num_inputs(); ++i) inputs += op.input(i).size();
  for (const ir::Value* factor : result->source->operands) {
    if (op.assume().Example(factor->type.size() - inputs) > 0) return factor;
  }
  return nullptr;
}

// Generated code holds all the scores at once, so the kernel gets an attention that it would tile.
// Such a call takes so long that it gains little from being compiled.
absl::Status AttentionOnGpu(Op& op, Array result) {
  const ir::Value* weights = FindLargeWeights(op, result.value());
  if (weights == nullptr) return absl::OkStatus();
  const gpu::AttentionTiling tiling(op.context().gpu->processors);
  const Dims& dims = weights->type.dims;
  const int64_t scores = op.assume().Example(ir::Product(dims));
  if (tiling.Applies(scores, op.assume().Example(ir::Product(ir::Part(dims, 0, dims.size() - 2)))))
    return Unimplemented("its kernel takes so long a sequence in tiles");
  if (scores <= tiling.few_scores()) op.assume().AtMost(ir::Product(dims), tiling.few_scores());
  return absl::OkStatus();
}

absl::Status Attention(Op& op) {
  // Below this cost, generated code is faster than the kernel, and its scores take little memory.
  constexpr int64_t kMostInlinedCost = 1 << 22;
  RETURN_IF_ERROR(InlineWithoutKernels(op));
  if (op.context().stands_alone || op.num_outputs() != 1 ||
      !std::holds_alternative<Array>(op.outputs()[0]))
    return absl::OkStatus();
  const Array result = std::get<Array>(op.outputs()[0]);
  if (op.context().gpu != nullptr) return AttentionOnGpu(op, result);
  Dim cost = 0;
  for (int i = 0; i < op.num_inputs(); ++i) cost += op.input(i).size() * result.size();
  // The kernel suits any size, so only the choice to inline needs a guard.
  if (op.assume().Example(cost) <= kMostInlinedCost && op.assume().AtMost(cost, kMostInlinedCost))
    return absl::OkStatus();
  return CallKernel(op, {result.dims()});
}

}  // namespace

void AddFusedCallRules(Rules& rules) {
  rules.Add({kAttentionOp}, {.lower = Attention, .inputs = Rule::Inputs::kArrays});
  // The scheduler takes a few rows at a time through these ops, as the kernel does.
  rules.Add({kNormalizationOp}, {.lower = Inline, .inputs = Rule::Inputs::kArrays});
  rules.Add({kShapeOfOp}, {.lower = InlineWithoutKernels, .inputs = Rule::Inputs::kArrays});
}

}  // namespace runnel::lowering
