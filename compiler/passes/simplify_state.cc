#include "compiler/passes/simplify_state.h"

#include <algorithm>

#include "compiler/passes/rewrite.h"
#include "compiler/passes/trip_count.h"

namespace runnel::ir {
namespace {

// Rebuilds the instruction, with `known` in place of those results for which it is not null. What
// that leaves unused is dead code.
std::optional<Values> WithKnownResults(Instruction& it, Values known, Builder& b) {
  if (std::ranges::count(known, nullptr) == std::ssize(known)) return std::nullopt;
  Instruction& rest = b.Add(it.opcode, it.operands, {});
  rest.blocks = std::move(it.blocks);
  for (size_t i = 0; i < known.size(); ++i) {
    Value* const result = rest.AddResult(it.results[i]->type);
    if (known[i] == nullptr) known[i] = result;
  }
  return known;
}

std::optional<Values> SimplifyLoop(Instruction& loop, Builder& b) {
  const Block& body = *loop.blocks[1];
  Values known(loop.operands.size());
  for (size_t i = 0; i < known.size(); ++i) {
    if (body.yields[i] == body.parameters[i].get() || body.yields[i] == loop.operands[i]) {
      known[i] = loop.operands[i];
      for (const auto& block : loop.blocks)
        ReplaceUses(*block, block->parameters[i].get(), known[i]);
      continue;
    }
    const std::optional<int64_t> step = StepOf(loop, i);
    for (size_t earlier = 0; earlier < i && step.has_value(); ++earlier) {
      if (loop.operands[earlier] != loop.operands[i] || StepOf(loop, earlier) != step) continue;
      for (const auto& block : loop.blocks)
        ReplaceUses(*block, block->parameters[i].get(), block->parameters[earlier].get());
    }
  }
  return WithKnownResults(loop, known, b);
}

std::optional<Values> SimplifyBranches(Instruction& it, Builder& b) {
  if (it.blocks.size() < 2) return std::nullopt;
  // A value that all branches yield must come from outside them, so it can replace the result.
  Values known = it.blocks[0]->yields;
  for (const auto& block : it.blocks) {
    for (size_t i = 0; i < known.size(); ++i) {
      if (block->yields[i] != known[i]) known[i] = nullptr;
    }
  }
  return WithKnownResults(it, known, b);
}

}  // namespace

bool SimplifyState(Module& module) {
  return Rewrite(module.body, [](Instruction& it, Builder& b) -> std::optional<Values> {
    if (it.opcode == Opcode::kWhile) return SimplifyLoop(it, b);
    return it.opcode == Opcode::kConditional ? SimplifyBranches(it, b) : std::nullopt;
  });
}

}  // namespace runnel::ir
