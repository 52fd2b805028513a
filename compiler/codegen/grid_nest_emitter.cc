#include "compiler/codegen/grid_nest_emitter.h"

#include <algorithm>
#include <vector>

#include "compiler/codegen/element_emitter.h"
#include "compiler/codegen/elementwise.h"
#include "compiler/ir/elements.h"
#include "compiler/schedule/nest.h"

namespace runnel::codegen {
namespace {

using ir::Dims;
using ir::Opcode;
using schedule::Expr;
using schedule::kWarpSize;
using schedule::Reach;

// Each point goes to a team of neighbouring threads, which share its reduction.
class GridNestEmitter {
 public:
  GridNestEmitter(const schedule::Statement& statement, const schedule::GridProgram& grid,
                  GridDialect& dialect, Memory& memory)
      : nest_(statement.nest),
        reduce_(schedule::AnchorOf(nest_)),
        dialect_(dialect),
        memory_(memory),
        f_(memory.function()),
        reach_(statement.reach),
        threads_(grid.threads),
        blocks_(reach_ == Reach::kGrid ? grid.blocks : 1),
        team_(reduce_ == nullptr ? 1 : statement.team),
        across_(nest_.dims),
        along_(nest_.dims.size(), 1) {
    // Sums that meet in any order differ in their last bits, which the blocks' copies must not.
    const schedule::Store& first = nest_.stores[0];
    const bool may_add_at_once = first.combiner == Opcode::kAdd && blocks_ == grid.blocks;
    for (size_t axis = 0; axis < across_.size(); ++axis) {
      if (!Collides(axis)) continue;
      adds_at_once_ = may_add_at_once;
      if (!adds_at_once_) std::swap(across_[axis], along_[axis]);
    }
  }

  void Emit() {
    if (reach_ == Reach::kThread) return EmitPoint(f_.Index(0), {}, {});
    const int64_t teams = threads_ / team_, step = teams * blocks_;
    const Code thread = Widen(dialect_.Thread()), lane = thread & (team_ - 1),
               points = memory_.Emit(ir::Product(across_));
    const Code first = blocks_ == 1 ? f_.Index(0) : Widen(dialect_.Block()) * teams;
    // All of a block make the same trips, since a team's exchanges need its whole warp.
    f_.For(first, (points + (step - 1)) / step, step, 1, [&](Code start) {
      const Code point = start + thread / team_, is_real = point < points;
      if (team_ == 1) return f_.If(is_real, [&] { EmitPoint(point, lane, {}); });
      f_.If(start < points,
            [&] { EmitPoint(Select(is_real, point, start), lane, is_real & (lane == 0)); });
    });
  }

 private:
  // Whether two points that differ along `axis` may store to one element.
  bool Collides(size_t axis) const {
    const auto varies = [&](const schedule::ExprRef& index) {
      return (schedule::AxesOf(*index) >> axis & 1) != 0;
    };
    return std::ranges::any_of(nest_.stores, [&](const schedule::Store& store) {
      return store.place->layout.strides[axis] == 0 ||
             std::ranges::any_of(store.place->operands, varies);
    });
  }

  Code Widen(Code x) const { return x.Cast(LLVMZExt, f_.TypeOf(DataType::kInt64)); }

  // A GPU divides int64 slowly.
  std::vector<Code> Coordinates(Code index, const Dims& dims) const {
    const ir::Dim size = ir::Product(dims);
    LLVMTypeRef type = f_.TypeOf(
        size.is_constant() && size.constant() > INT32_MAX ? DataType::kInt64 : DataType::kInt32);
    std::vector<Code> coordinates(dims.size(), f_.Index(0));
    index = index.Cast(LLVMTrunc, type);
    for (size_t axis = dims.size(); axis-- > 0;) {
      if (dims[axis] == 1) continue;
      const Code length = memory_.Emit(dims[axis]).Cast(LLVMTrunc, type),
                 outer = Arithmetic(LLVMUDiv, LLVMFDiv, index, length);
      coordinates[axis] =
          Widen(ir::Product(ir::Part(dims, 0, axis)) == 1 ? index : index - outer * length);
      index = outer;
    }
    return coordinates;
  }

  // `leads` says whether this thread makes its team's stores.
  void EmitPoint(Code index, Code lane, Code leads) {
    const std::vector<Code> own = Coordinates(index, across_);
    f_.For(f_.Index(0), memory_.Emit(ir::Product(along_)), 1, 1, [&](Code turn) {
      const std::vector<Code> in_turn = Coordinates(turn, along_);
      ElementEmitter point(memory_, kScalarTarget);
      for (size_t axis = 0; axis < own.size(); ++axis) point = point.At(own[axis] + in_turn[axis]);
      if (reduce_ != nullptr) point.Define(*reduce_, JoinTeam(Accumulate(point, lane)));
      team_ == 1 ? EmitStores(point) : f_.If(leads, [&] { EmitStores(point); });
    });
  }

  void EmitStores(ElementEmitter point) const {
    if (!adds_at_once_) return point.EmitStores(nest_.stores);
    const Code value = point.Emit(*nest_.stores[0].value),
               address = point.AddressOf(*nest_.stores[0].place);
    LLVMBuildAtomicRMW(f_.builder(),
                       value.is_real() ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpAdd,
                       address.value(), value.value(), LLVMAtomicOrderingMonotonic, 0);
  }

  Code Combine(Code a, Code b) const {
    return EmitElementwise(reduce_->combiner, reduce_->dtype, {a, b});
  }
  Code Identity() const {
    return EmitScalar(f_, ir::IdentityOf(reduce_->combiner, reduce_->dtype));
  }

  Code Accumulate(ElementEmitter point, Code lane) const {
    const Expr& term = *reduce_->operands[0];
    point.Hoist(term);
    const Variable total(Identity());
    const auto add = [&](Code index) {
      ElementEmitter element = point;
      for (const Code coordinate : Coordinates(index, reduce_->axes))
        element = element.At(coordinate);
      const bool is_product = term.opcode == Opcode::kMul && reduce_->combiner == Opcode::kAdd;
      for (const schedule::ExprRef& operand : term.operands) element.Emit(*operand);
      f_.contracts = is_product;
      total.Set(Combine(total.Get(), element.Emit(term)));
      f_.contracts = false;
    };
    // A thread has many loads under way only if they stand together.
    int size = 0;
    schedule::ForEachExpr(nest_, [&](const Expr& expr, const Dims& dims) {
      size += dims.size() == nest_.dims.size() ? 0 : CodeSizeOf(expr);
    });
    const int64_t unroll = size <= 4 ? 16 : size <= 12 ? 8 : 2;
    const Code length = memory_.Emit(ir::Product(reduce_->axes)), each = length / team_,
               rounds = each / unroll;
    f_.For(lane, rounds, unroll * team_, 1, [&](Code at) {
      for (int64_t i = 0; i < unroll; ++i) add(at + i * team_);
    });
    f_.For(lane + rounds * (unroll * team_), each - rounds * unroll, team_, unroll, add);
    const Code rest = length - each * team_;
    if (team_ > 1 && rest.constant() != 0) f_.If(lane < rest, [&] { add(lane + each * team_); });
    return total.Get();
  }

  Code Exchange(Code x, int distance) const {
    LLVMTypeRef word = f_.TypeOf(DataType::kInt32);
    if (ElementSize(reduce_->dtype) == 8) {
      const Code bits = x.Cast(LLVMBitCast, f_.TypeOf(DataType::kInt64));
      const auto half = [&](int shift) {
        return Widen(dialect_.Exchange((bits >> shift).Cast(LLVMTrunc, word), distance)) << shift;
      };
      const Code low = half(0);
      return (low | half(32)).Cast(LLVMBitCast, x.type());
    }
    return dialect_.Exchange(x.Cast(x.is_real() ? LLVMBitCast : LLVMZExt, word), distance)
        .Cast(x.is_real() ? LLVMBitCast : LLVMTrunc, x.type());
  }

  Code JoinLanes(Code total, int lanes) const {
    for (int distance = lanes / 2; distance > 0; distance /= 2)
      total = Combine(total, Exchange(total, distance));
    return total;
  }

  // The result holds in the team's first thread.
  Code JoinTeam(Code total) const {
    total = JoinLanes(total, std::min(team_, kWarpSize));
    if (team_ <= kWarpSize) return total;
    const int warps = team_ / kWarpSize;
    const Code thread = Widen(dialect_.Thread());
    const auto place = [&](Code warp) {
      return Advance(dialect_.WarpTotals(), DataType::kInt64, warp);
    };
    dialect_.Barrier(Reach::kBlock);  // An earlier reduction has read its totals.
    f_.If((thread & (kWarpSize - 1)) == 0,
          [&] { Store(place(thread / kWarpSize), reduce_->dtype, total); });
    dialect_.Barrier(Reach::kBlock);
    return JoinLanes(Load(place(thread & (warps - 1)), reduce_->dtype, 1), warps);
  }

  static constexpr schedule::Target kScalarTarget = {};

  const schedule::Nest& nest_;
  const Expr* const reduce_;
  GridDialect& dialect_;
  Memory& memory_;
  Function& f_;
  const Reach reach_;
  const int threads_, blocks_, team_;
  // The nest's dimensions, as those that threads share out and those that each walks in order.
  Dims across_, along_;
  bool adds_at_once_ = false;
};

}  // namespace

void EmitGridNest(const schedule::Statement& statement, const schedule::GridProgram& grid,
                  GridDialect& dialect, Memory& memory) {
  GridNestEmitter(statement, grid, dialect, memory).Emit();
}

}  // namespace runnel::codegen
