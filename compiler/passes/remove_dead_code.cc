#include "compiler/passes/remove_dead_code.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace runnel::ir {
namespace {

class Sweeper {
 public:
  bool Run(Block& body) {
    ForEachInstruction(body, [&](Instruction& it) { Survey(it); });
    Need(body.yields);
    while (!pending_.empty()) {
      const Value* value = pending_.back();
      pending_.pop_back();
      Need(implies_[value]);
      if (value->source != nullptr) Keep(*value->source);
    }
    Sweep(body);
    return changed_;
  }

 private:
  void Need(const Values& values) {
    for (const Value* value : values) {
      if (live_.insert(value).second) pending_.push_back(value);
    }
  }

  void Keep(const Instruction& it) {
    if (kept_.insert(&it).second)
      Need(it.opcode == Opcode::kWhile ? it.blocks[0]->yields : it.operands);
  }

  // Records what the instruction's results depend on. A piece of a loop's state is tracked as one
  // value, the loop's result, in the condition and the body too.
  void Survey(const Instruction& it) {
    if (HasEffects(it)) Keep(it);
    for (size_t i = 0; i < it.results.size(); ++i) {
      Value* const result = it.results[i].get();
      if (it.opcode == Opcode::kWhile) {
        implies_[result] = {it.operands[i], it.blocks[1]->yields[i]};
        for (const auto& block : it.blocks) implies_[block->parameters[i].get()] = {result};
      } else {
        for (const auto& block : it.blocks) implies_[result].push_back(block->yields[i]);
      }
    }
  }

  void DropDeadResults(Instruction& it) {
    for (auto i = std::ssize(it.results); i-- > 0;) {
      if (live_.contains(it.results[i].get())) continue;
      const auto drop = [i](auto& list) { list.erase(list.begin() + i); };
      drop(it.results);
      if (it.opcode == Opcode::kWhile) {
        drop(it.operands);
        drop(it.blocks[1]->yields);
      }
      for (const auto& block : it.blocks)
        it.opcode == Opcode::kWhile ? drop(block->parameters) : drop(block->yields);
      changed_ = true;
    }
  }

  void Sweep(Block& block) {
    changed_ |= std::erase_if(block.instructions,
                              [&](const auto& it) { return !kept_.contains(it.get()); }) > 0;
    for (const auto& it : block.instructions) {
      if (!it->blocks.empty()) DropDeadResults(*it);
      for (const auto& inner : it->blocks) Sweep(*inner);
    }
  }

  std::unordered_map<const Value*, Values> implies_;
  std::unordered_set<const Value*> live_;
  std::unordered_set<const Instruction*> kept_;
  std::vector<const Value*> pending_;
  bool changed_ = false;
};

}  // namespace

bool RemoveDeadCode(Module& module) { return Sweeper().Run(module.body); }

}  // namespace runnel::ir
