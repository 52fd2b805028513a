#include "compiler/schedule/split_reductions.h"

#include <algorithm>
#include <utility>

#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/nest.h"

namespace runnel::schedule {
namespace {

// Returns a divisor of the reduction's first axis, or 1 if splitting would not pay.
int64_t CountChunks(const Nest& nest, const Expr& reduce, const Program& program,
                    const GridTarget& target) {
  constexpr int64_t kLeastChunks = 8;
  if (!reduce.axes[0].is_constant()) return 1;
  const int64_t most =
      std::min(program.Typical(ir::Product(reduce.axes)) / (int64_t{2} * target.threads),
               target.all_threads() / kWarpSize / program.Typical(ir::Product(nest.dims)));
  const int64_t least = std::clamp<int64_t>(target.blocks, 2, kLeastChunks);
  for (int64_t chunks = most; chunks >= least; --chunks) {
    if (reduce.axes[0].constant() % chunks == 0) return chunks;
  }
  return 1;
}

// Returns the first nest, and makes `nest` the second.
Statement Split(Nest& nest, const Expr& reduce, int64_t chunks, Program& program) {
  const size_t rank = nest.dims.size();
  const Dims dims = ir::Join(nest.dims, Dims{chunks});
  const int64_t chunk_length = reduce.axes[0].constant() / chunks;
  const int partials =
      program.AddBuffer({Buffer::Kind::kTemporary, reduce.dtype, ir::Product(dims)});
  Statement first = Fill(partials, dims, Share(reduce), program);
  RewriteExprs(first.nest, [&](Expr expr, bool is_place) {
    Dims& strides = expr.layout.strides;
    if (!is_place && strides.size() > rank)
      strides.insert(strides.begin() + rank, strides[rank] * chunk_length);
    if (expr.opcode == Opcode::kReduce) expr.axes[0] = chunk_length;
    return Share(std::move(expr));
  });
  RewriteExprs(nest, [&](Expr expr, bool /*is_place*/) {
    if (expr.opcode == Opcode::kReduce) {
      expr.operands = {ViewOf(partials, Layout::Dense(dims), program)};
      expr.axes = {chunks};
    }
    return Share(std::move(expr));
  });
  return first;
}

}  // namespace

void SplitLongReductions(Program& program, const GridTarget& target) {
  ForEachBlock(program.body, [&](Statements& block) {
    for (Statement& statement : std::exchange(block, {})) {
      const Expr* anchor = AnchorOf(statement.nest);
      if (anchor != nullptr && anchor->opcode == Opcode::kReduce) {
        const int64_t chunks = CountChunks(statement.nest, *anchor, program, target);
        if (chunks > 1) block.push_back(Split(statement.nest, Expr(*anchor), chunks, program));
      }
      block.push_back(std::move(statement));
    }
  });
}

}  // namespace runnel::schedule
