#include "compiler/codegen/element_emitter.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "compiler/codegen/elementwise.h"
#include "compiler/ir/elements.h"
#include "compiler/schedule/nest.h"

namespace runnel::codegen {
namespace {

using ir::Opcode;
using schedule::Expr;
using schedule::ExprRef;

constexpr int64_t kUnrolledVectors = 2;

Code LaneNumbers(Function& f, int lanes) {
  std::vector<LLVMValueRef> numbers;
  for (int lane = 0; lane < lanes; ++lane) numbers.push_back(f.Index(lane).value());
  return f(LLVMConstVector(numbers.data(), lanes));
}

Code Combine(const Expr& reduce, Code a, Code b) {
  return EmitElementwise(reduce.combiner, reduce.dtype, {a, b});
}

Code CombineLanes(const Expr& reduce, Code vector) {
  const int lanes = vector.lanes(), half = lanes / 2;
  if (lanes == 1) return vector;
  if (reduce.dtype == DataType::kBool)
    return vector.function().CallIntrinsic(
        reduce.combiner == Opcode::kOr ? "llvm.vector.reduce.or" : "llvm.vector.reduce.and",
        {vector.type()}, {vector});
  std::vector<int> low(half), high(half);
  std::iota(low.begin(), low.end(), 0);
  std::iota(high.begin(), high.end(), half);
  const Code result =
      CombineLanes(reduce, Combine(reduce, vector.Shuffle(low), vector.Shuffle(high)));
  return lanes % 2 == 0 ? result : Combine(reduce, result, vector.Lane(lanes - 1));
}

}  // namespace

void ForVectors(Range range, int lanes, absl::FunctionRef<void(Code, int)> body) {
  Function& f = range.begin.function();
  const Code vectors = range.count / lanes, rest = range.count - vectors * lanes;
  f.For(range.begin, vectors, lanes, lanes == 1 ? 1 : kUnrolledVectors,
        [&](Code at) { body(at, lanes); });
  if (lanes == 1 || rest.constant() == 0) return;
  const Code tail = range.begin + vectors * lanes;
  if (rest.constant().has_value()) return body(tail, static_cast<int>(*rest.constant()));
  f.For(tail, rest, 1, 0, [&](Code at) { body(at, 1); });
}

ElementEmitter ElementEmitter::At(Code coordinate, int lanes) const {
  ElementEmitter inner = *this;
  if (lanes > 1) inner.lanes_ = lanes, inner.lane_axis_ = coordinates_.size();
  inner.coordinates_.push_back(coordinate);
  return inner;
}

Code ElementEmitter::Emit(const Expr& expr) {
  const auto found = values_.find(&expr);
  return found != values_.end() ? found->second : values_[&expr] = Compute(expr);
}

void ElementEmitter::Hoist(const Expr& expr) {
  std::set<const Expr*> varying;
  // Returns whether the axes so far decide `part`.
  const auto hoist = [&](const auto& self, const Expr& part) -> bool {
    if (values_.contains(&part) || varying.contains(&part)) return values_.contains(&part);
    const ir::Dims& strides = part.layout.strides;
    bool is_decided = part.axes.empty();
    for (size_t axis = coordinates_.size(); axis < strides.size(); ++axis)
      is_decided &= strides[axis] == 0;
    for (const ExprRef& operand : part.operands) is_decided &= self(self, *operand);
    if (is_decided) Emit(part);
    if (!is_decided) varying.insert(&part);
    return is_decided;
  };
  hoist(hoist, expr);
}

Code ElementEmitter::Compute(const Expr& expr) {
  Function& f = memory_->function();
  if (expr.opcode == Opcode::kConstant) return EmitScalar(f, expr.literal);
  if (expr.opcode == Opcode::kIota)
    return Position(expr, true).Cast(LLVMTrunc, f.TypeOf(expr.dtype));
  if (expr.opcode == Opcode::kView) return EmitLoad(expr);
  if (expr.opcode == Opcode::kReduce) return EmitReduce(expr);
  std::vector<Code> operands;
  for (const ExprRef& operand : expr.operands) operands.push_back(Emit(*operand));
  const DataType dtype = expr.operands.back()->dtype;
  return expr.opcode == Opcode::kConvert ? EmitConvert(operands[0], dtype, expr.dtype)
                                         : EmitElementwise(expr.opcode, dtype, operands);
}

Code ElementEmitter::Position(const Expr& expr, bool of_each_lane) {
  Function& f = memory_->function();
  Code position = memory_->Emit(expr.layout.offset);
  for (size_t i = 0; i < expr.scales.size(); ++i)
    position = Emit(*expr.operands[i]).Cast(LLVMSExt, position.element_type()) *
                   memory_->Emit(expr.scales[i]) +
               position;
  for (size_t axis = 0; axis < std::min(coordinates_.size(), expr.layout.strides.size()); ++axis) {
    if (expr.layout.strides[axis] != 0)
      position = coordinates_[axis] * memory_->Emit(expr.layout.strides[axis]) + position;
  }
  if (!of_each_lane || LaneStride(expr) == 0) return position;
  return position + LaneNumbers(f, lanes_) * memory_->Emit(LaneStride(expr));
}

Code ElementEmitter::AddressOf(const Expr& view) {
  return Advance(memory_->Base(view.buffer), view.dtype, Position(view, false));
}

bool ElementEmitter::HasIndexForEachLane(const Expr& view) {
  return std::ranges::any_of(view.operands,
                             [&](const ExprRef& index) { return Emit(*index).is_vector(); });
}

Code ElementEmitter::EmitLoad(const Expr& view) {
  const ir::Dim stride = LaneStride(view);
  if (HasIndexForEachLane(view) || (stride != 0 && stride != 1 && stride != -1))
    return Load(Advance(memory_->Base(view.buffer), view.dtype, Position(view, true)), view.dtype,
                lanes_);
  if (stride != -1) return Load(AddressOf(view), view.dtype, stride == 0 ? 1 : lanes_);
  std::vector<int> reversed(lanes_);
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  return Load(Advance(AddressOf(view), view.dtype, memory_->function().Index(1 - lanes_)),
              view.dtype, lanes_)
      .Shuffle(reversed);
}

void ElementEmitter::EmitStores(const std::vector<schedule::Store>& stores) {
  std::vector<Code> addresses;
  for (const schedule::Store& store : stores) {
    const Expr& place = *store.place;
    Emit(*store.value);
    const bool is_contiguous =
        lanes_ == 1 || (LaneStride(place) == 1 && !HasIndexForEachLane(place));
    addresses.push_back(is_contiguous ? AddressOf(place)
                                      : Advance(memory_->Base(place.buffer), place.dtype,
                                                Position(place, true).Splat(lanes_)));
  }
  for (size_t i = 0; i < stores.size(); ++i) {
    const DataType dtype = stores[i].place->dtype;
    Code value = Emit(*stores[i].value).Splat(lanes_);
    if (stores[i].combiner.has_value())
      value =
          EmitElementwise(*stores[i].combiner, dtype, {Load(addresses[i], dtype, lanes_), value});
    Store(addresses[i], dtype, value);
  }
}

int ElementEmitter::LanesFor(const schedule::Nest& nest) const {
  int lanes = target_->vector_bytes;
  schedule::ForEachExpr(nest, [&](const Expr& expr, const ir::Dims& dims) {
    const bool is_loaded_in_lanes =
        expr.opcode == Opcode::kView && !dims.empty() && expr.layout.strides.back() != 0;
    if (is_loaded_in_lanes || expr.opcode == Opcode::kIota || ir::IsElementwise(expr.opcode))
      lanes = std::min(lanes, target_->lanes(expr.dtype));
  });
  for (const schedule::Store& store : nest.stores) {
    const Expr& place = *store.place;
    lanes = std::min(lanes, target_->lanes(place.dtype));
    // A scatter that combines cannot be vectorized if two lanes may hit one element, since each
    // lane would miss the other's update.
    const auto varies = [&](const ExprRef& index) {
      return schedule::AxesOf(*index) >> (nest.dims.size() - 1) != 0;
    };
    if (store.combiner.has_value() && !nest.dims.empty() &&
        (place.layout.strides.back() == 0 || std::ranges::any_of(place.operands, varies)))
      return 1;
  }
  return lanes;
}

bool ElementEmitter::ReducesAcrossLanes(const schedule::Nest& nest) const {
  const Expr* reduce = schedule::AnchorOf(nest);
  if (reduce == nullptr || nest.dims.empty()) return reduce != nullptr;
  int gathers_across = 0, gathers_along = 0;
  for (const schedule::Access& access : schedule::AccessesOf(nest)) {
    const ir::Dims& strides = access.view->layout.strides;
    if (strides.size() == nest.dims.size()) continue;
    const auto gathers = [&](size_t axis) {
      const auto varies = [&](const ExprRef& index) {
        return (schedule::AxesOf(*index) >> axis & 1) != 0;
      };
      return (strides[axis] != 0 && strides[axis] != 1) ||
             std::ranges::any_of(access.view->operands, varies);
    };
    gathers_across += gathers(strides.size() - 1);
    gathers_along += gathers(nest.dims.size() - 1);
  }
  const int64_t length = memory_->program().Typical(reduce->axes.back()),
                width = memory_->program().Typical(nest.dims.back());
  return gathers_across != gathers_along ? gathers_across < gathers_along && length >= 8
                                         : length > 4 * width;
}

// `totals` has several accumulators for each vector width, which are used in rotation to hide
// latency.
void ElementEmitter::Accumulate(const Expr& reduce, size_t axis, int lanes,
                                const std::map<int, std::vector<Variable>>& totals) {
  Function& f = memory_->function();
  const Expr& term = *reduce.operands[0];
  Hoist(term);
  Range range = {f.Index(0), memory_->Emit(reduce.axes[axis])};
  if (axis + 1 < reduce.axes.size())
    return f.For(range.begin, range.count, 1, 1,
                 [&](Code at) { At(at).Accumulate(reduce, axis + 1, lanes, totals); });
  const auto add = [&](Code at, int width, size_t turn) {
    const Variable& total = totals.at(width)[turn];
    total.Set(Combine(reduce, total.Get(), At(at, width).Emit(term)));
  };
  const int64_t turns = std::ssize(totals.at(lanes));
  if (turns > 1) {
    const Code rounds = range.count / (turns * lanes), done = rounds * (turns * lanes);
    f.For(range.begin, rounds, turns * lanes, 1, [&](Code at) {
      for (int64_t turn = 0; turn < turns; ++turn) add(at + turn * lanes, lanes, turn);
    });
    range = {done, range.count - done};
  }
  ForVectors(range, lanes, [&](Code at, int width) { add(at, width, 0); });
}

Code ElementEmitter::EmitReduce(const Expr& reduce) {
  const ir::Dim& length = reduce.axes.back();
  // Wrap the term in a nest of its own, so that only its dtypes decide the number of lanes.
  const schedule::Nest term = {
      ir::Dims(coordinates_.size() + reduce.axes.size(), 2),
      {{schedule::Share({Opcode::kView, reduce.dtype}), reduce.operands[0]}}};
  const int lanes = reduces_across_lanes_ ? LanesFor(term) : 1;
  const int size = CodeSizeOf(term);
  const Code identity =
      EmitScalar(memory_->function(), ir::IdentityOf(reduce.combiner, reduce.dtype));
  const int turns = size < 12 && memory_->program().Typical(length) >= 8 * lanes ? 4 : 1;
  std::map<int, std::vector<Variable>> totals;
  for (int turn = 0; turn < turns; ++turn)
    totals[lanes].emplace_back(identity.Splat(lanes * lanes_));
  const int rest = length.is_constant() ? static_cast<int>(length.constant() % lanes) : 1;
  if (rest > 0 && lanes > 1) totals[rest].emplace_back(identity.Splat(rest));
  ElementEmitter(*this).Accumulate(reduce, 0, lanes, totals);

  std::optional<Code> result;
  for (const auto& [width, partials] : totals) {
    if (length.is_constant() && width > length.constant()) continue;
    Code total = partials[0].Get();
    for (size_t turn = 1; turn < partials.size(); ++turn)
      total = Combine(reduce, total, partials[turn].Get());
    if (width > 1) total = CombineLanes(reduce, total);
    result = result.has_value() ? Combine(reduce, *result, total) : total;
  }
  return *result;
}

}  // namespace runnel::codegen
