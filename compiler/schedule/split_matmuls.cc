#include "compiler/schedule/split_matmuls.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "compiler/schedule/choose_teams.h"
#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

bool HasDenseRowsOrColumns(const Dim& rows, const Dim& row_stride, const Dim& columns,
                           const Dim& column_stride) {
  return (column_stride == 1 && ir::IsAtMost(columns, row_stride)) ||
         (row_stride == 1 && ir::IsAtMost(rows, column_stride));
}

class Splitter {
 public:
  Splitter(Program& program, const GridTarget& target) : program_(program), target_(target) {}

  void Run(Statements& block, bool is_in_loop) {
    for (Statement& statement : std::exchange(block, {})) {
      for (Statements& inner : statement.blocks)
        Run(inner, is_in_loop || statement.kind == Statement::Kind::kWhile);
      if (HasMatMul(statement.nest) && SuitsLibrary(statement.nest, is_in_loop)) {
        Split(std::move(statement), block);
        continue;
      }
      RewriteExprs(statement.nest, [](Expr expr, bool /*is_place*/) {
        if (expr.opcode == Opcode::kDot) {
          for (ExprRef& factor : expr.operands) {
            if (factor->dtype != expr.dtype)
              factor = Share({Opcode::kConvert, expr.dtype, {factor}});
          }
          expr.operands = {Share({Opcode::kMul, expr.dtype, expr.operands})};
          expr.opcode = Opcode::kReduce;
        }
        return Share(std::move(expr));
      });
      block.push_back(std::move(statement));
    }
  }

 private:
  bool SuitsLibrary(const Nest& nest, bool is_in_loop) const {
    // With fewer rows, columns or terms than this, reading a factor takes longer than the sums.
    constexpr int64_t kLeastSide = 8;
    const Expr& dot = *AnchorOf(nest);
    const int64_t n = program_.Typical(nest.dims.back()), k = program_.Typical(dot.axes[0]),
                  work = program_.Typical(ir::Product(ir::Join(nest.dims, dot.axes)));
    if (!ir::kRealArithmeticTypes.contains(dot.dtype) ||
        std::min({program_.Typical(nest.dims.end()[-2]), n, k}) < kLeastSide)
      return false;
    // A loop around a library call launches several kernels for each iteration, and its weights
    // cannot stay in registers.
    const bool may_keep_weights =
        is_in_loop && program_.buffers[dot.operands[1]->buffer].kind == Buffer::Kind::kConstant &&
        MultiplyDims(n, k) / kMostResidentWords <= target_.all_threads();
    // Only rows whose number is fixed can be tiled.
    const bool is_fixed = nest.dims.end()[-2].is_constant();
    return work >= (may_keep_weights ? 4 * target_.library_work
                    : is_fixed       ? target_.library_work
                                     : target_.library_work / 4);
  }

  // Returns the factor as a view over [batch, m, n, k], if the library can read it in place.
  static std::optional<ExprRef> InPlace(const ExprRef& factor, const Dims& dims, bool is_right) {
    if (factor->opcode != Opcode::kView || !factor->scales.empty()) return std::nullopt;
    const size_t rank = dims.size();
    const Dims joined =
        ir::Join({ir::Product(ir::Part(dims, 0, rank - 3))}, ir::Part(dims, rank - 3));
    const Dims& strides = factor->layout.strides;
    std::optional<Layout> batch = Layout::Splat(1);
    if (joined[0] != 1)
      batch = ir::Compose(ir::Part(joined, 0, 1), {0, {1}}, ir::Part(dims, 0, rank - 3),
                          {0, ir::Part(strides, 0, rank - 3)});
    const size_t side = is_right ? rank - 2 : rank - 3;
    if (!batch.has_value() || !batch->strides[0].IsNeverNegative() ||
        !HasDenseRowsOrColumns(dims[side], strides[side], dims.back(), strides.back()))
      return std::nullopt;
    Expr view = *factor;
    view.layout.strides = ir::Join(batch->strides, ir::Part(strides, rank - 3));
    return Share(std::move(view));
  }

  // `dims` are those of the matmul's nest, and then that of its terms.
  ExprRef Factor(const ExprRef& factor, const Dims& dims, bool is_right, Statements& block) {
    if (const std::optional<ExprRef> view = InPlace(factor, dims, is_right)) return *view;
    const size_t rank = dims.size(), absent = is_right ? rank - 3 : rank - 2;
    Dims own = dims;
    own[absent] = 1;
    const int copy =
        program_.AddBuffer({Buffer::Kind::kTemporary, factor->dtype, ir::Product(own)});
    block.push_back(Fill(copy, own, factor, program_));
    const Dim& k = dims.back();
    const Dim matrix = ir::Product(ir::Part(own, rank - 3));
    return ViewOf(copy, {0, is_right ? Dims{matrix, 0, k, 1} : Dims{matrix, k, 0, 1}}, program_);
  }

  void Split(Statement statement, Statements& block) {
    Nest& nest = statement.nest;
    Expr dot = *AnchorOf(nest);
    const Store& first = nest.stores[0];
    const bool has_epilogue = nest.stores.size() > 1 || first.value.get() != AnchorOf(nest) ||
                              !FillsBuffer(nest, first, program_);
    const int sums =
        has_epilogue
            ? program_.AddBuffer({Buffer::Kind::kTemporary, dot.dtype, ir::Product(nest.dims)})
            : first.place->buffer;
    for (const int i : {0, 1})
      dot.operands[i] = Factor(dot.operands[i], ir::Join(nest.dims, dot.axes), i == 1, block);
    const size_t rank = nest.dims.size();
    const Dims dims =
        ir::Join({ir::Product(ir::Part(nest.dims, 0, rank - 2))}, ir::Part(nest.dims, rank - 2));
    block.push_back(Fill(sums, dims, Share(std::move(dot)), program_));
    if (!has_epilogue) return;
    RewriteExprs(nest, [&](Expr expr, bool /*is_place*/) {
      return expr.opcode == Opcode::kDot ? ViewOf(sums, Layout::Dense(nest.dims), program_)
                                         : Share(std::move(expr));
    });
    block.push_back(std::move(statement));
  }

  Program& program_;
  const GridTarget& target_;
};

}  // namespace

void SplitMatMuls(Program& program, const GridTarget& target) {
  Splitter(program, target).Run(program.body, /*is_in_loop=*/false);
}

}  // namespace runnel::schedule
