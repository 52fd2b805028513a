#include "compiler/codegen/grid_nest_emitter.h"

#include <algorithm>
#include <utility>

#include "compiler/codegen/element_emitter.h"
#include "compiler/codegen/elementwise.h"
#include "compiler/codegen/grid_team.h"
#include "compiler/ir/elements.h"
#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/nest.h"

namespace runnel::codegen {
namespace {

using ir::Dims;
using ir::Opcode;
using schedule::Expr;
using schedule::Reach;

bool NeedsReduction(const Expr& expr) {
  return expr.opcode == Opcode::kReduce ||
         std::ranges::any_of(expr.operands, [](const auto& part) { return NeedsReduction(*part); });
}

// Each point goes to a team of threads, which share its reductions.
class GridNestEmitter {
 public:
  GridNestEmitter(const schedule::Statement& statement, const schedule::GridKernel& kernel,
                  GridDialect& dialect, Memory& memory)
      : nest_(statement.nest),
        plan_(statement.team),
        reductions_(schedule::ReductionsOf(nest_)),
        memory_(memory),
        f_(memory.function()),
        reach_(statement.reach),
        team_(plan_, kernel.threads, dialect),
        teams_(int64_t{team_.teams_in_block()} * (reach_ == Reach::kGrid ? kernel.blocks : 1)),
        first_team_(reach_ == Reach::kGrid ? Widen(dialect.Block()) * team_.teams_in_block()
                                           : f_.Index(0)),
        across_(nest_.dims),
        along_(nest_.dims.size(), 1) {
    for (size_t axis = 0; axis < across_.size() && !plan_.adds_atomically; ++axis) {
      if (schedule::Collides(nest_, axis)) std::swap(across_[axis], along_[axis]);
    }
  }

  // Returns the value of each of the nest's weights, for each of the thread's terms in turn.
  std::vector<Code> LoadWeights() const {
    const ElementEmitter column = At(
        {memory_, kScalarTarget},
        Coordinates((first_team_ + team_.index_in_block()) % plan_.resident_columns, nest_.dims));
    const int64_t length = ir::Product(reductions_[0]->axes).constant();
    std::vector<Code> weights;
    for (int64_t turn = 0; turn < CeilDiv(length, team_.size()); ++turn) {
      // A lane that has no last term loads any weight that exists.
      const Code index = turn < length / team_.size()
                             ? FirstTerm() + OffsetOf(turn)
                             : Select(HasLastTerm(), LastTerm(), f_.Index(0));
      ElementEmitter element = At(column, Coordinates(index, reductions_[0]->axes));
      for (const Expr* view : schedule::WeightsOf(nest_, memory_.program()))
        weights.push_back(element.Emit(*view));
    }
    return weights;
  }

  void Emit(std::span<const Code> weights) {
    weights_ = weights;
    if (reach_ == Reach::kThread) return EmitPoint(f_.Index(0), {});
    EmitPoints(f_.Index(0), memory_.Emit(ir::Product(across_)));
  }

  void EmitPoints(Code first, Code points) {
    // A team that keeps weights must get the same column in each pass, so a few teams may sit out.
    const int64_t step = teams_ - teams_ % std::max<int64_t>(plan_.resident_columns, 1);
    const Code own = first_team_ + team_.index_in_block();
    f_.For(f_.Index(0), (points + (step - 1)) / step, step, 1, [&](Code start) {
      const auto has_point = [&](Code team) { return (team < step) & (start + team < points); };
      if (team_.size() == 1)
        return f_.If(has_point(own), [&] { EmitPoint(first + start + own, {}); });
      // A team without a point repeats another, since a join needs the whole block.
      f_.If(has_point(first_team_), [&] {
        EmitPoint(first + start + Select(has_point(own), own, first_team_),
                  has_point(own) & (team_.lane() == 0));
      });
    });
  }

 private:
  // A GPU divides int64 slowly.
  std::vector<Code> Coordinates(Code index, const Dims& dims) const {
    if (dims.size() == 1) return {index};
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

  static ElementEmitter At(ElementEmitter outer, const std::vector<Code>& coordinates) {
    for (const Code coordinate : coordinates) outer = outer.At(coordinate);
    return outer;
  }

  // `leads` says whether this thread makes its team's stores.
  void EmitPoint(Code index, Code leads) {
    const std::vector<Code> own = Coordinates(index, across_);
    f_.For(f_.Index(0), memory_.Emit(ir::Product(along_)), 1, 1, [&](Code turn) {
      std::vector<Code> coordinates = Coordinates(turn, along_);
      for (size_t axis = 0; axis < own.size(); ++axis)
        coordinates[axis] = coordinates[axis] + own[axis];
      ElementEmitter point = At({memory_, kScalarTarget}, coordinates);
      const auto if_leading = [&](absl::FunctionRef<void()> work) {
        team_.size() == 1 ? work() : f_.If(leads, work);
      };
      if (!reductions_.empty()) {
        const std::vector<std::pair<const Expr*, Variable>> early = LoadEarly(point, if_leading);
        const std::vector<Code> totals = team_.Join(reductions_, Accumulate(point));
        for (size_t i = 0; i < totals.size(); ++i) point.Define(*reductions_[i], totals[i]);
        for (const auto& [view, value] : early) point.Define(*view, value.Get());
      }
      if_leading([&] { EmitStores(point); });
    });
  }

  // Starts the loads of the epilogue before the reductions, whose time then hides theirs.
  std::vector<std::pair<const Expr*, Variable>> LoadEarly(
      ElementEmitter point, absl::FunctionRef<void(absl::FunctionRef<void()>)> if_leading) const {
    constexpr size_t kMostLoads = 16;
    std::vector<std::pair<const Expr*, Variable>> loads;
    schedule::ForEachExpr(nest_, [&](const Expr& expr, const Dims& dims) {
      if (expr.opcode == Opcode::kView && dims.size() == nest_.dims.size() &&
          !NeedsReduction(expr) && loads.size() < kMostLoads)
        loads.emplace_back(&expr, Variable(f_(LLVMConstNull(f_.TypeOf(expr.dtype)))));
    });
    if_leading([&] {
      for (const auto& [view, value] : loads) value.Set(point.Emit(*view));
    });
    return loads;
  }

  void EmitStores(ElementEmitter point) const {
    if (!plan_.adds_atomically) return point.EmitStores(nest_.stores);
    const Code value = point.Emit(*nest_.stores[0].value),
               address = point.AddressOf(*nest_.stores[0].place);
    LLVMBuildAtomicRMW(f_.builder(),
                       value.is_real() ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpAdd,
                       address.value(), value.value(), LLVMAtomicOrderingMonotonic, 0);
  }

  // Every lane has TermsEach terms, and some lanes one more. They come in runs of neighbours, which
  // a lane can load at once. Where the threads of a warp read neighbouring points, they are one
  // run.
  Code Length() const { return memory_.Emit(ir::Product(reductions_[0]->axes)); }
  Code TermsEach() const { return Length() / team_.size(); }
  int64_t RunLength() const {
    constexpr int64_t kWidestLoad = 4;
    const bool has_runs = !plan_.is_strided && reductions_[0]->axes.size() == 1 &&
                          reductions_[0]->axes[0].IsMultipleOf(kWidestLoad * team_.size());
    return has_runs ? kWidestLoad : 1;
  }
  Code FirstTerm() const {
    return plan_.is_strided ? team_.lane() * TermsEach() : team_.lane() * RunLength();
  }
  int64_t TermStride() const { return plan_.is_strided ? 1 : team_.size(); }
  // How far a lane's term lies from its first.
  int64_t OffsetOf(int64_t turn) const {
    const int64_t within_run = turn % RunLength();
    return (turn - within_run) * TermStride() + within_run;
  }
  Code LastTerm() const { return team_.lane() + TermsEach() * team_.size(); }
  Code HasLastTerm() const { return LastTerm() < Length(); }

  // Returns the thread's partial result of each reduction.
  std::vector<Code> Accumulate(ElementEmitter point) const {
    std::vector<Variable> totals;
    for (const Expr* reduce : reductions_) {
      point.Hoist(*reduce->operands[0]);
      totals.emplace_back(EmitScalar(f_, ir::IdentityOf(reduce->combiner, reduce->dtype)));
    }
    const std::vector<const Expr*> resident = weights_.empty()
                                                  ? std::vector<const Expr*>()
                                                  : schedule::WeightsOf(nest_, memory_.program());
    // Resident weights are taken in the order of LoadWeights, so each term must be emitted once.
    auto next_weight = weights_.begin();
    const auto add = [&](Code index) {
      ElementEmitter element = At(point, Coordinates(index, reductions_[0]->axes));
      for (const Expr* view : resident) element.Define(*view, *next_weight++);
      for (size_t i = 0; i < totals.size(); ++i) {
        const Expr &reduce = *reductions_[i], &term = *reduce.operands[0];
        for (const schedule::ExprRef& operand : term.operands) element.Emit(*operand);
        f_.contracts = term.opcode == Opcode::kMul && reduce.combiner == Opcode::kAdd;
        totals[i].Set(
            EmitElementwise(reduce.combiner, reduce.dtype, {totals[i].Get(), element.Emit(term)}));
        f_.contracts = false;
      }
    };
    const Code each = TermsEach(), first = FirstTerm();
    const int64_t stride = TermStride(), run = RunLength();
    const int64_t unroll =
        weights_.empty() ? ChooseUnrolling() : std::max<int64_t>(*each.constant(), 1);
    const auto add_terms = [&](Code at, int64_t count) {
      for (int64_t turn = 0; turn < count; ++turn) add(at + OffsetOf(turn));
    };
    const Code rounds = each / unroll;
    f_.For(first, rounds, unroll * stride, 1, [&](Code at) { add_terms(at, unroll); });
    f_.For(first + rounds * (unroll * stride), (each - rounds * unroll) / run, run * stride,
           unroll / run, [&](Code at) { add_terms(at, run); });
    if (team_.size() > 1 && (Length() - each * team_.size()).constant() != 0)
      f_.If(HasLastTerm(), [&] { add(LastTerm()); });
    std::vector<Code> partials;
    for (const Variable& total : totals) partials.push_back(total.Get());
    return partials;
  }

  // A thread has many loads under way only if they stand together.
  int64_t ChooseUnrolling() const {
    int size = 0;
    schedule::ForEachExpr(nest_, [&](const Expr& expr, const Dims& dims) {
      size += dims.size() == nest_.dims.size() ? 0 : CodeSizeOf(expr);
    });
    return std::max<int64_t>(size <= 4 ? 32 : size <= 24 ? 8 : size <= 48 ? 4 : 2, RunLength());
  }

  static constexpr schedule::Target kScalarTarget = {};

  const schedule::Nest& nest_;
  const schedule::Team& plan_;
  const std::vector<const Expr*> reductions_;
  Memory& memory_;
  Function& f_;
  const Reach reach_;
  const GridTeam team_;
  const int64_t teams_;    // Among which the points are shared out.
  const Code first_team_;  // The number of the first team in the thread's block.
  // The nest's dimensions, as those that threads share out and those that each walks in order.
  Dims across_, along_;
  std::span<const Code> weights_;
};

}  // namespace

std::vector<Code> LoadResidentWeights(const schedule::Statement& statement,
                                      const schedule::GridKernel& kernel, GridDialect& dialect,
                                      Memory& memory) {
  return GridNestEmitter(statement, kernel, dialect, memory).LoadWeights();
}

void EmitGridNest(const schedule::Statement& statement, std::span<const Code> weights,
                  const schedule::GridKernel& kernel, GridDialect& dialect, Memory& memory) {
  GridNestEmitter(statement, kernel, dialect, memory).Emit(weights);
}

void EmitPartOfGridNest(const schedule::Statement& statement, Code part, const ir::Dim& parts,
                        const schedule::GridKernel& kernel, GridDialect& dialect, Memory& memory) {
  const Code points =
      memory.Emit(ir::ExactQuotient(ir::Product(statement.nest.dims), parts).value());
  GridNestEmitter(statement, kernel, dialect, memory).EmitPoints(part * points, points);
}

}  // namespace runnel::codegen
