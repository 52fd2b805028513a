#include "compiler/passes/simplify.h"

#include <algorithm>
#include <vector>

#include "compiler/ir/elements.h"
#include "compiler/passes/rewrite.h"

namespace runnel::ir {
namespace {

using enum Opcode;

bool IsNumber(const Value* value, double number) {
  const Tensor* literal = value->literal();
  return literal != nullptr && literal->rank() == 0 && RealAt(*literal, 0) == number;
}

const Instruction* PlainView(const Value* value) {
  const Instruction* view = value->MadeBy(kView);
  return view != nullptr && view->scales.empty() ? view : nullptr;
}

// Returns the scalar that `value` broadcasts, or `value` itself if it is not such a broadcast.
Value* Unsplat(Value* value, Builder& b) {
  const Instruction* view = value->MadeBy(kView);
  if (value->type.rank() == 0 || view == nullptr) return value;
  Value* const from = view->operands[0];
  // Only an array that surely has an element may be read.
  return view->scales.empty() && from->type.size() == 1 ? b.Reshape(from, {}) : value;
}

Value* ApplyIdentities(const Instruction& it, Builder& b) {
  Value *const x = it.operands.front(), *const y = it.operands.back();
  const bool is_integer = kIndexTypes.contains(it.type().dtype);
  switch (it.opcode) {
    case kSelect:
      if (IsNumber(x, 1) || it.operands[1] == y) return it.operands[1];
      return IsNumber(x, 0) ? y : nullptr;
    case kAnd:
    case kMul:
      return IsNumber(y, 1) ? x : IsNumber(x, 1) ? y : nullptr;
    case kOr:
    case kAdd:
      // A float's x + 0 is not x, because it turns -0 into +0.
      if (it.opcode == kAdd && !is_integer) return nullptr;
      return IsNumber(y, 0) ? x : IsNumber(x, 0) ? y : nullptr;
    case kDiv:
      return IsNumber(y, 1) ? x : nullptr;
    case kPow:
      if (IsNumber(y, 2)) return b.Apply(kMul, {x, x});
      return IsNumber(y, 3) ? b.Apply(kMul, {b.Apply(kMul, {x, x}), x}) : nullptr;
    default:
      return nullptr;
  }
}

Value* SimplifyElementwise(const Instruction& it, Builder& b) {
  Values operands;
  for (Value* operand : it.operands) operands.push_back(Unsplat(operand, b));
  Value* simpler = operands == it.operands ? ApplyIdentities(it, b)
                   : it.opcode == kConvert ? b.Convert(operands[0], it.type().dtype)
                                           : b.Apply(it.opcode, operands);
  return simpler != nullptr && simpler->type.rank() == 0 ? b.Splat(simpler, it.type().dims)
                                                         : simpler;
}

struct Access {
  Layout layout;
  std::vector<Index> indices = {};
  bool changed = false;
};

// Folds constant indices into the layout's offset. An index that is out of bounds is left as it is,
// behind its check.
Access SimplifyIndices(const Instruction& it, const Dims& dims, Builder& b) {
  Access kept = {it.layout}, folded = {it.layout};
  for (size_t i = 0; i < it.scales.size(); ++i) {
    Value* const index = Unsplat(it.indices()[i], b);
    kept.changed |= index != it.indices()[i];
    kept.indices.push_back({index, it.scales[i]});
    const Instruction* iota = index->MadeBy(kIota);
    if (iota != nullptr && index->type.rank() == 0) {
      folded.layout.offset += iota->layout.offset * it.scales[i];
    } else if (index->literal() != nullptr && index->type.rank() == 0) {
      folded.layout.offset += index->literal()->IntAt(0) * it.scales[i];
    } else {
      folded.indices.push_back(kept.indices.back());
    }
  }
  const std::optional<Extent> extent = ExtentOf(dims, folded.layout);
  folded.changed = folded.indices.size() < kept.indices.size() && extent.has_value() &&
                   extent->LiesBelow(it.operands[0]->type.size());
  return folded.changed ? folded : kept;
}

Value* SimplifyView(const Instruction& it, Builder& b) {
  Value* const from = it.operands[0];
  const Dims& dims = it.type().dims;
  const Access access = SimplifyIndices(it, dims, b);
  if (access.changed) return b.View(from, dims, access.layout, access.indices);

  const Instruction *inner = PlainView(from), *iota = from->MadeBy(kIota);
  if (!access.indices.empty()) {
    if (inner == nullptr) return nullptr;
    if (inner->operands[0]->type.size() == 1) return b.Splat(inner->operands[0], dims);
    if (!inner->layout.IsDense(from->type.dims)) return nullptr;
    return b.View(inner->operands[0], dims,
                  {it.layout.offset + inner->layout.offset, it.layout.strides}, access.indices);
  }
  if (it.type() == from->type && it.layout.offset == 0 && it.layout.IsDense(dims)) return from;
  if (inner == nullptr && iota == nullptr) return nullptr;
  const std::optional<Layout> layout =
      Compose(dims, it.layout, from->type.dims, from->source->layout);
  if (!layout.has_value()) return nullptr;
  return iota != nullptr ? b.Iota(it.type(), *layout) : b.View(inner->operands[0], dims, *layout);
}

Value* SimplifyUpdate(const Instruction& it, Builder& b) {
  Value *const base = it.operands[0], *const part = it.operands[1];
  if (part->type.size() == 0) return base;
  const Access access = SimplifyIndices(it, part->type.dims, b);
  if (access.changed) return b.Update(base, part, access.layout, access.indices, it.combiner);
  const bool replaces_all = access.indices.empty() && !it.combiner.has_value() &&
                            part->type.size() == base->type.size() &&
                            it.layout.IsDense(part->type.dims);
  return replaces_all ? b.Reshape(part, base->type.dims) : nullptr;
}

Value* SimplifyReduce(const Instruction& it, Builder& b) {
  Value* const from = it.operands[0];
  if (from->type.size() == it.type().size()) return b.Reshape(from, it.type().dims);
  if (from->type.size() != 0) return nullptr;
  return b.Splat(b.Constant(IdentityOf(*it.combiner, from->type.dtype)), it.type().dims);
}

Value* SimplifyValue(const Instruction& it, Builder& b) {
  if (it.opcode == kConstant || it.opcode == kUndefined) return nullptr;
  if (it.type().size() == 0) return b.Undefined(it.type());
  if (IsElementwise(it.opcode)) return SimplifyElementwise(it, b);
  if (it.opcode == kView) return SimplifyView(it, b);
  if (it.opcode == kUpdate) return SimplifyUpdate(it, b);
  return it.opcode == kReduce ? SimplifyReduce(it, b) : nullptr;
}

std::optional<Values> InlineKnownBranch(Instruction& it, Builder& b) {
  const Tensor* index = it.operands[0]->literal();
  if (index == nullptr) return std::nullopt;
  Block& branch = *it.blocks[std::min(static_cast<size_t>(index->IntAt(0)), it.blocks.size() - 1)];
  for (auto& instruction : branch.instructions) b.Append(std::move(instruction));
  return branch.yields;
}

}  // namespace

bool Simplify(Module& module) {
  return Rewrite(module.body, [](Instruction& it, Builder& b) -> std::optional<Values> {
    if (it.opcode == kCheck && IsNumber(it.operands[0], 1)) return Values();
    if (it.opcode == kConditional) return InlineKnownBranch(it, b);
    Value* simpler = HasEffects(it) ? nullptr : SimplifyValue(it, b);
    return simpler == nullptr ? std::nullopt : std::optional(Values{simpler});
  });
}

}  // namespace runnel::ir
