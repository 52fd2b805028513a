#include "compiler/passes/merge_duplicates.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

namespace runnel::ir {
namespace {

constexpr size_t kMostComparedBytes = 256;

bool AreSameLiteral(const Tensor& a, const Tensor& b) {
  return a.data() == b.data() || a.byte_size() == 0 ||
         (a.byte_size() <= kMostComparedBytes &&
          std::memcmp(a.data(), b.data(), a.byte_size()) == 0);
}

// Compares two instructions that are already known to have the same opcode and operands.
bool AreSame(const Instruction& a, const Instruction& b) {
  return a.opcode == Opcode::kCheck ||
         (a.type() == b.type() && a.layout == b.layout && a.scales == b.scales &&
          a.combiner == b.combiner && a.weight == b.weight &&
          a.literal.has_value() == b.literal.has_value() && AreSameLiteral(a.literal, b.literal));
}

class Merger {
 public:
  bool Run(Block& block) {
    std::vector<std::vector<const Instruction*>*> added;
    std::vector<std::unique_ptr<Instruction>> kept;
    for (auto& it : block.instructions) {
      Redirect(it->operands);
      for (const auto& inner : it->blocks) Run(*inner);
      if (it->blocks.empty() && it->opcode != Opcode::kLibraryCall) {
        auto& similar = seen_[{it->opcode, it->operands}];
        const auto same =
            std::ranges::find_if(similar, [&](const auto* other) { return AreSame(*it, *other); });
        if (same != similar.end()) {
          if (!it->results.empty()) replacements_[it->result()] = (*same)->result();
          merged_.push_back(std::move(it));
          continue;
        }
        similar.push_back(it.get());
        added.push_back(&similar);
      }
      kept.push_back(std::move(it));
    }
    block.instructions = std::move(kept);
    Redirect(block.yields);
    for (auto* similar : added) similar->pop_back();
    return !merged_.empty();
  }

 private:
  void Redirect(Values& values) const {
    for (Value*& value : values) {
      if (const auto found = replacements_.find(value); found != replacements_.end())
        value = found->second;
    }
  }

  std::map<std::pair<Opcode, Values>, std::vector<const Instruction*>> seen_;
  std::unordered_map<const Value*, Value*> replacements_;
  std::vector<std::unique_ptr<Instruction>> merged_;
};

}  // namespace

bool MergeDuplicates(Module& module) { return Merger().Run(module.body); }

}  // namespace runnel::ir
