#include "compiler/passes/fold_constants.h"

#include <algorithm>
#include <vector>

#include "compiler/ir/evaluator.h"
#include "compiler/passes/rewrite.h"

namespace runnel::ir {
namespace {

constexpr int64_t kMostElements = 4096;

bool IsFree(const Instruction& it) {
  return it.layout.offset.is_constant() && AreConstant(it.layout.strides) &&
         AreConstant(it.scales) && AreConstant(it.type().dims);
}

std::optional<Values> Fold(const Instruction& it, Builder& b) {
  if (HasEffects(it) || !it.blocks.empty() || it.opcode == Opcode::kConstant || !IsFree(it))
    return std::nullopt;
  std::vector<Tensor> operands;
  int64_t largest = 1;
  for (const Value* operand : it.operands) {
    if (operand->literal() == nullptr) return std::nullopt;
    largest = std::max(largest, operands.emplace_back(*operand->literal()).size());
  }
  const int64_t size = it.type().size().constant();
  if (size > largest || (it.opcode == Opcode::kView ? size : largest) > kMostElements)
    return std::nullopt;
  // Evaluation fails for a view that is out of bounds. Leave it alone, since a check before it ends
  // any call that would reach it.
  absl::StatusOr<Tensor> result = EvaluateInstruction(it, operands);
  if (!result.ok()) return std::nullopt;
  return Values{b.Constant(*std::move(result))};
}

}  // namespace

bool FoldConstants(Module& module) { return Rewrite(module.body, Fold); }

}  // namespace runnel::ir
