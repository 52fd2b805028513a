#include "compiler/lowering/lib/loops.h"

#include <memory>
#include <utility>

namespace runnel::lowering {

Arrays WhileLoop(const Arrays& state, absl::FunctionRef<Array(const Arrays&)> condition,
                 absl::FunctionRef<Arrays(const Arrays&)> body) {
  ir::Builder& b = state[0].builder();
  ir::Values operands;
  std::vector<ir::Type> types;
  for (const Array& piece : state) types.push_back(operands.emplace_back(piece.value())->type);
  const auto make_block = [&](absl::FunctionRef<Arrays(const Arrays&)> fill) {
    auto block = std::make_unique<ir::Block>();
    Arrays parameters;
    for (const ir::Type& type : types) parameters.emplace_back(b, block->AddParameter(type));
    b.Within(*block, [&] {
      for (const Array& yield : fill(parameters)) block->yields.push_back(yield.value());
    });
    return block;
  };
  ir::Instruction& loop = b.Add(Opcode::kWhile, std::move(operands), types);
  loop.blocks.push_back(make_block([&](const Arrays& now) { return Arrays{condition(now)}; }));
  loop.blocks.push_back(make_block(body));
  Arrays results;
  for (const auto& result : loop.results) results.emplace_back(b, result.get());
  return results;
}

Arrays ForEachIndex(ir::Builder& builder, DataType dtype, const Dim& count, Arrays state,
                    absl::FunctionRef<Arrays(Array, const Arrays&)> body) {
  state.emplace_back(builder, builder.Scalar(dtype, 0));
  state = WhileLoop(
      state, [&](const Arrays& now) { return now.back() < now.back().Integer(count); },
      [&](const Arrays& now) {
        Arrays next = body(now.back(), {now.begin(), now.end() - 1});
        next.push_back(now.back() + 1);
        return next;
      });
  state.pop_back();
  return state;
}

}  // namespace runnel::lowering
