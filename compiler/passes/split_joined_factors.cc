#include "compiler/passes/split_joined_factors.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "compiler/ir/builder.h"
#include "compiler/passes/rewrite.h"

namespace runnel::ir {
namespace {

using enum Opcode;

struct Concatenation {
  size_t axis;
  Values parts;
};

// A concatenation is a chain of updates that fill an undefined array along one axis.
std::optional<Concatenation> AsConcatenation(const Value* whole) {
  constexpr size_t kMostParts = 4;
  const Dims& dims = whole->type.dims;
  const Instruction* update = whole->MadeBy(kUpdate);
  if (update == nullptr || update->operands[1]->type.rank() != dims.size()) return std::nullopt;
  const size_t axis =
      std::ranges::mismatch(dims, update->operands[1]->type.dims).in1 - dims.begin();
  if (axis == dims.size()) return std::nullopt;
  const Dims strides = Layout::Dense(dims).strides;
  Values parts;
  Dim begin = dims[axis];
  for (; (update = whole->MadeBy(kUpdate)) != nullptr; whole = update->operands[0]) {
    const Dims& own = update->operands[1]->type.dims;
    if (own.size() != dims.size() || !update->scales.empty() || update->combiner.has_value() ||
        parts.size() == kMostParts)
      return std::nullopt;
    begin = begin - own[axis];
    for (size_t i = 0; i < dims.size(); ++i) {
      if ((i != axis && own[i] != dims[i]) ||
          (own[i] != 1 && update->layout.strides[i] != strides[i]))
        return std::nullopt;
    }
    if (update->layout.offset != begin * strides[axis]) return std::nullopt;
    parts.insert(parts.begin(), update->operands[1]);
  }
  return begin == 0 ? std::optional(Concatenation{axis, parts}) : std::nullopt;
}

// A right factor that reads a concatenation, and walks the whole joined axis along one of its own.
struct JoinedFactor {
  static std::optional<JoinedFactor> Of(const Value* factor, const Value* whole) {
    const std::optional<Concatenation> joined = AsConcatenation(whole);
    const Dims& dims = factor->type.dims;
    const Layout layout = factor == whole ? Layout::Dense(dims) : factor->source->layout;
    if (!joined.has_value() || layout.offset != 0) return std::nullopt;
    const Dim &length = whole->type.dims[joined->axis],
              step = Product(Part(whole->type.dims, joined->axis + 1));
    size_t axis = dims.size() - 2;
    while (axis < dims.size() && (dims[axis] != length || layout.strides[axis] != step)) ++axis;
    if (axis == dims.size()) return std::nullopt;
    // Each other axis must either step over the joined one, or stay within one step of it.
    Dims outer_strides, inner_dims = dims;
    for (size_t i = 0; i < dims.size(); ++i) {
      outer_strides.push_back(ExactQuotient(layout.strides[i], step * length).value_or(0));
      if (i == axis || outer_strides[i] != 0) inner_dims[i] = 1;
    }
    const std::optional<Extent> extent = ExtentOf(inner_dims, layout);
    if (!extent.has_value() || !extent->LiesBelow(step)) return std::nullopt;
    return JoinedFactor{*joined, dims, layout, axis, step, outer_strides};
  }

  Value* ViewOf(Value* part, Builder& b) const {
    Dims own = dims;
    own[axis] = part->type.dims[joined.axis];
    Layout within = layout;
    for (size_t i = 0; i < dims.size(); ++i) {
      if (outer_strides[i] != 0) within.strides[i] = outer_strides[i] * step * own[axis];
    }
    return b.View(part, own, within);
  }

  Concatenation joined;
  Dims dims;
  Layout layout;
  // The factor walks the joined axis along this axis: its contracted one, or its columns.
  size_t axis;
  Dim step;  // The joined axis's stride.
  // These strides count whole lengths of the joined axis, and are 0 for an axis inside it.
  Dims outer_strides;
};

Value* Split(const Instruction& dot, const JoinedFactor& factor, Builder& b) {
  Value* const left = dot.operands[0];
  const bool splits_columns = factor.axis + 1 == factor.dims.size();
  Value* result = splits_columns ? b.Undefined(dot.type()) : nullptr;
  Dim begin = 0;
  for (Value* part : factor.joined.parts) {
    Value* const right = factor.ViewOf(part, b);
    const Dim& length = right->type.dims[factor.axis];
    if (splits_columns) {
      result = b.Update(result, b.Dot(left, right), Layout::Dense(dot.type().dims, begin));
    } else {
      Dims dims = left->type.dims;
      dims.back() = length;
      Value* const sums = b.Dot(b.View(left, dims, Layout::Dense(left->type.dims, begin)), right);
      result = result == nullptr ? sums : b.Apply(kAdd, {result, sums});
    }
    begin += length;
  }
  return result;
}

// Finds the block that makes each value.
void FindHomes(const Block& block, std::unordered_map<const Value*, const Block*>& homes) {
  for (const auto& it : block.instructions) {
    for (const auto& result : it->results) homes[result.get()] = &block;
    for (const auto& inner : it->blocks) FindHomes(*inner, homes);
  }
}

}  // namespace

bool SplitJoinedFactors(Module& module) {
  // With more rows than this, the copy is a small part of the matmul's time.
  constexpr int64_t kMostRows = 8;
  std::unordered_map<const Value*, const Block*> homes;
  FindHomes(module.body, homes);
  return Rewrite(module.body, [&](Instruction& it, Builder& b) -> std::optional<Values> {
    if (it.opcode != kDot || it.type().dims.end()[-2].Evaluate(module.symbols) > kMostRows)
      return std::nullopt;
    const Value* right = it.operands[1];
    const Instruction* view = right->MadeBy(kView);
    const Value* whole = view != nullptr && view->scales.empty() ? view->operands[0] : right;
    // A concatenation that is made outside the loop costs nothing inside it.
    if (homes[whole] != homes[it.result()]) return std::nullopt;
    const std::optional<JoinedFactor> factor = JoinedFactor::Of(right, whole);
    return factor.has_value() ? std::optional(Values{Split(it, *factor, b)}) : std::nullopt;
  });
}

}  // namespace runnel::ir
