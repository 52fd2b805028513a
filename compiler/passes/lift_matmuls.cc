#include "compiler/passes/lift_matmuls.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "compiler/passes/rewrite.h"
#include "compiler/passes/trip_count.h"

namespace runnel::ir {
namespace {

using enum Opcode;

constexpr int64_t kMostLiftedElements = 1 << 24;

class Lifter {
 public:
  Lifter(Instruction& loop, int64_t trip_count, std::span<const int64_t> symbols, Builder& outside)
      : body_(*loop.blocks[1]), trip_count_(trip_count), symbols_(symbols), outside_(outside) {
    for (const auto& parameter : body_.parameters) varying_.insert(parameter.get());
    ForEachInstruction(body_, [&](const Instruction& it) {
      for (const auto& result : it.results) varying_.insert(result.get());
    });
  }

  bool Run() {
    return Rewrite(body_, [&](Instruction& it, Builder& b) -> std::optional<Values> {
      if (it.opcode != kDot || it.type().rank() != 2 || varying_.contains(it.operands[1]))
        return std::nullopt;
      Value* matmul = Lift(it.operands[0], it.operands[1], b);
      if (matmul == nullptr) matmul = LiftSide(it.operands[0], it.operands[1], b);
      if (matmul == nullptr) return std::nullopt;
      varying_.insert(matmul);
      return Values{matmul};
    });
  }

 private:
  // If `x` is one step of a sequence, and the loop visits most of the steps, returns their number.
  std::optional<Dim> StepsOf(const Value* x, const Dim& columns) const {
    const Instruction* slice = x->MadeBy(kView);
    if (slice == nullptr || slice->scales.size() != 1 || slice->indices()[0]->type.rank() != 0 ||
        varying_.contains(slice->operands[0]) || slice->layout.offset != 0)
      return std::nullopt;
    // The index must run along one of the sequence's axes, so that its bounds check keeps it within
    // the lifted result too.
    const Dims& dims = slice->operands[0]->type.dims;
    const Dims strides = Layout::Dense(dims).strides;
    const std::optional<Extent> extent = ExtentOf(x->type.dims, slice->layout);
    for (size_t axis = 0; axis < dims.size() && extent.has_value(); ++axis) {
      const Dim& steps = dims[axis];
      if (strides[axis] == slice->scales[0] && extent->first == 0 &&
          extent->last + (steps - 1) * strides[axis] + 1 == Product(dims) &&
          steps.Evaluate(symbols_) <= 2 * trip_count_ &&
          (steps * x->type.dims[0] * columns).Evaluate(symbols_) <= kMostLiftedElements)
        return steps;
    }
    return std::nullopt;
  }

  Value* Lift(Value* x, Value* weights, Builder& b) {
    const Dim &m = x->type.dims[0], &k = x->type.dims[1], &n = weights->type.dims[1];
    const std::optional<Dim> steps = StepsOf(x, n);
    if (!steps.has_value()) return nullptr;
    const Instruction& slice = *x->source;
    Value* sequence = outside_.View(slice.operands[0], {*steps, m, k},
                                    {0, Join(slice.scales, slice.layout.strides)});
    Value* matmuls = outside_.Dot(outside_.Reshape(sequence, {*steps * m, k}), weights);
    return b.View(matmuls, {m, n}, Layout::Dense(Dims{m, n}), {{{slice.indices()[0], m * n}}});
  }

  // Handles an `x` that concatenates two matrices by columns, one of which is a step of a sequence.
  // Returns null for any other `x`.
  Value* LiftSide(Value* x, Value* weights, Builder& b) {
    const Instruction* second = x->MadeBy(kUpdate);
    const Instruction* first = second == nullptr ? nullptr : second->operands[0]->MadeBy(kUpdate);
    if (first == nullptr) return nullptr;
    const Dim &m = x->type.dims[0], &k = x->type.dims[1], &n = weights->type.dims[1];
    Dim column = 0;
    for (const Instruction* side : {first, second}) {
      const Dims& dims = side->operands[1]->type.dims;
      if (!side->scales.empty() || side->combiner.has_value() || dims.size() != 2 || dims[0] != m ||
          side->layout != Layout{column, {m == 1 ? 0 : k, dims[1] == 1 ? 0 : 1}})
        return nullptr;
      column += dims[1];
    }
    const bool lifts_first = StepsOf(first->operands[1], n).has_value();
    if (column != k || !(lifts_first || StepsOf(second->operands[1], n).has_value()))
      return nullptr;
    const auto rows_for = [&](const Instruction* side) {
      const Dims dims = {side->operands[1]->type.dims[1], n};
      return outside_.View(weights, dims, Layout::Dense(dims, side->layout.offset * n));
    };
    if (!lifts_first) std::swap(first, second);
    Value* const lifted = Lift(first->operands[1], rows_for(first), b);
    return b.Apply(kAdd, {lifted, b.Dot(second->operands[1], rows_for(second))});
  }

  Block& body_;
  const int64_t trip_count_;
  const std::span<const int64_t> symbols_;
  Builder& outside_;
  std::unordered_set<const Value*> varying_;
};

}  // namespace

bool LiftMatMuls(Module& module) {
  bool changed = false;
  Rewrite(module.body, [&](Instruction& it, Builder& b) {
    const int64_t trip_count = it.opcode == kWhile ? TripCount(it, module.symbols).value_or(0) : 0;
    if (trip_count > 1) changed |= Lifter(it, trip_count, module.symbols, b).Run();
    return std::nullopt;
  });
  return changed;
}

}  // namespace runnel::ir
