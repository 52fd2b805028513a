#include "compiler/passes/rewrite.h"

#include <algorithm>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

namespace runnel::ir {
namespace {

class Rewriter {
 public:
  explicit Rewriter(Replacer replacer) : replacer_(replacer) {}

  bool Run(Block& block) {
    Builder builder(block);
    for (auto& instruction : std::exchange(block.instructions, {})) {
      Redirect(instruction->operands);
      for (const auto& inner : instruction->blocks) Run(*inner);
      const std::optional<Values> replacements = replacer_(*instruction, builder);
      if (!replacements.has_value()) {
        builder.Append(std::move(instruction));
        continue;
      }
      for (size_t i = 0; i < replacements->size(); ++i)
        replacements_[instruction->results[i].get()] = (*replacements)[i];
      replaced_.push_back(std::move(instruction));
    }
    Redirect(block.yields);
    return !replaced_.empty();
  }

 private:
  void Redirect(Values& values) const {
    for (Value*& value : values) {
      if (const auto found = replacements_.find(value); found != replacements_.end())
        value = found->second;
    }
  }

  Replacer replacer_;
  std::unordered_map<const Value*, Value*> replacements_;
  // Replaced instructions stay alive, since values are keyed by address and none may be reused.
  std::vector<std::unique_ptr<Instruction>> replaced_;
};

}  // namespace

bool Rewrite(Block& block, Replacer replacer) { return Rewriter(replacer).Run(block); }

void ReplaceUses(Block& block, const Value* from, Value* to) {
  std::ranges::replace(block.yields, from, to);
  for (const auto& instruction : block.instructions) {
    std::ranges::replace(instruction->operands, from, to);
    for (const auto& inner : instruction->blocks) ReplaceUses(*inner, from, to);
  }
}

}  // namespace runnel::ir
