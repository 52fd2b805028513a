#include "compiler/passes/hoist_invariants.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "compiler/passes/rewrite.h"

namespace runnel::ir {
namespace {

bool Hoist(Block& block, Builder& outside) {
  std::unordered_set<const Value*> varying;
  for (const auto& parameter : block.parameters) varying.insert(parameter.get());
  const size_t before = block.instructions.size();
  for (auto& it : std::exchange(block.instructions, {})) {
    const bool stays =
        HasEffects(*it) || !it->blocks.empty() || !it->scales.empty() ||
        std::ranges::any_of(it->operands, [&](auto* v) { return varying.contains(v); });
    if (stays) {
      for (const auto& result : it->results) varying.insert(result.get());
      block.instructions.push_back(std::move(it));
    } else {
      outside.Append(std::move(it));
    }
  }
  return block.instructions.size() < before;
}

}  // namespace

bool HoistInvariants(Module& module) {
  bool changed = false;
  Rewrite(module.body, [&](Instruction& it, Builder& b) {
    if (it.opcode == Opcode::kWhile) {
      for (const auto& block : it.blocks) changed |= Hoist(*block, b);
    }
    return std::nullopt;
  });
  return changed;
}

}  // namespace runnel::ir
