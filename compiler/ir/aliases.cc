#include "compiler/ir/aliases.h"

#include <algorithm>

namespace runnel::ir {

bool IsReshape(const Instruction& instruction) {
  return instruction.opcode == Opcode::kView && instruction.scales.empty() &&
         instruction.operands[0]->type.size() == instruction.type().size() &&
         instruction.layout.IsDense(instruction.type().dims);
}

const Value* WithoutReshapes(const Value* value) {
  while (value->source != nullptr && IsReshape(*value->source)) value = value->source->operands[0];
  return value;
}

std::vector<const Value*> ArraysUpdatedBy(const Instruction& instruction) {
  if (instruction.opcode == Opcode::kUpdate) return {WithoutReshapes(instruction.operands[0])};
  std::vector<const Value*> arrays;
  for (const auto& block : instruction.blocks) {
    const Values state = Pointers(block->parameters);
    for (const auto& inner : block->instructions) {
      for (const Value* array : ArraysUpdatedBy(*inner)) {
        const size_t index = std::ranges::find(state, array) - state.begin();
        arrays.push_back(index < state.size() ? WithoutReshapes(instruction.operands[index])
                                              : array);
      }
    }
  }
  return arrays;
}

}  // namespace runnel::ir
