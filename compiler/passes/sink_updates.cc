#include "compiler/passes/sink_updates.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "compiler/ir/aliases.h"

namespace runnel::ir {
namespace {

using Instructions = std::vector<std::unique_ptr<Instruction>>;
using ValueSet = std::unordered_set<const Value*>;

bool UsesAny(const Instruction& it, const ValueSet& values) {
  const auto is_among = [&](const Value* value) { return values.contains(value); };
  return std::ranges::any_of(it.operands, is_among) ||
         std::ranges::any_of(it.blocks, [&](const auto& block) {
           return std::ranges::any_of(block->yields, is_among) ||
                  std::ranges::any_of(block->instructions,
                                      [&](const auto& inner) { return UsesAny(*inner, values); });
         });
}

// Moves the instruction at `first`, and those that depend on it, below `read`.
bool SinkBelow(const Instruction* read, Instructions::iterator first, Instructions::iterator end) {
  const auto last = std::find_if(first, end, [&](const auto& it) { return it.get() == read; });
  if (last == end) return false;
  ValueSet sinking;
  for (auto it = first; it <= last; ++it) {
    if (it != first && !UsesAny(**it, sinking)) continue;
    // An indexed access must stay below its check, so no check may move.
    if (it == last || HasEffects(**it)) return false;
    for (const auto& result : (*it)->results) sinking.insert(result.get());
  }
  std::stable_partition(first, last + 1, [&](const auto& it) {
    return it->results.empty() || !sinking.contains(it->result());
  });
  return true;
}

bool SinkInBlock(Block& block) {
  bool changed = false;
  // This map gives each array's last view, among the instructions that the backward walk has
  // passed.
  std::unordered_map<const Value*, const Instruction*> last_reads;
  for (auto at = block.instructions.end(); at != block.instructions.begin();) {
    const Instruction& it = **--at;
    for (const auto& inner : it.blocks) changed |= SinkInBlock(*inner);
    if (it.opcode == Opcode::kView && !IsReshape(it))
      last_reads.try_emplace(WithoutReshapes(it.operands[0]), &it);
    for (const Value* array : ArraysUpdatedBy(it)) {
      if (last_reads.contains(array) && at->get() == &it)
        changed |= SinkBelow(last_reads[array], at, block.instructions.end());
    }
  }
  return changed;
}

}  // namespace

bool SinkUpdates(Module& module) { return SinkInBlock(module.body); }

}  // namespace runnel::ir
