#include "compiler/passes/expand_thin_matmuls.h"

#include "compiler/passes/rewrite.h"

namespace runnel::ir {
namespace {

using enum Opcode;

bool IsThin(const Instruction& dot, std::span<const int64_t> symbols) {
  const Dims& dims = dot.type().dims;
  if (dims.back() == 1) return true;
  const Instruction* view = dot.operands[1]->MadeBy(kView);
  // A transposed constant does not count, because it is packed when the module is compiled.
  return view != nullptr && view->operands[0]->MadeBy(kConstant) == nullptr &&
         view->layout.strides[dims.size() - 2] == 1 && dims[dims.size() - 2].Evaluate(symbols) <= 2;
}

Value* Expand(const Instruction& dot, Builder& b) {
  Value *const left = dot.operands[0], *const right = dot.operands[1];
  const size_t batch = dot.type().rank() - 2;
  const Dims dims = Join(dot.type().dims, {{left->type.dims.back()}});
  const auto spread = [&](Value* operand, const Dims& strides) {
    const Dims outer = Part(Layout::Dense(operand->type.dims).strides, 0, batch);
    return b.Convert(b.View(operand, dims, {0, Join(outer, strides)}), dot.type().dtype);
  };
  Value* const rows = spread(left, {dims.back(), 0, 1});
  Value* const columns = spread(right, {0, 1, dims[batch + 1]});
  return b.Reduce(kAdd, b.Apply(kMul, {rows, columns}), 1);
}

}  // namespace

bool ExpandThinMatMuls(Module& module) {
  return Rewrite(module.body, [&](Instruction& it, Builder& b) -> std::optional<Values> {
    if (it.opcode != kDot || !IsThin(it, module.symbols)) return std::nullopt;
    return Values{Expand(it, b)};
  });
}

}  // namespace runnel::ir
