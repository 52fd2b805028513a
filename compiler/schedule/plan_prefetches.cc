#include "compiler/schedule/plan_prefetches.h"

#include <algorithm>
#include <vector>

#include "compiler/schedule/grid_nests.h"

namespace runnel::schedule {
namespace {

struct MatMul {
  Statement* statement;
  int weights;
};

// The nests of a kernel's loops that stream a constant from memory, in their order.
std::vector<MatMul> FindMatMuls(Statement& kernel, const Program& program) {
  std::vector<MatMul> matmuls;
  const auto bytes_of = [&](const Expr* view) {
    return program.buffers[view->buffer].constant_bytes();
  };
  ForEachUnit(kernel.blocks[0], [&](Statement& unit, bool is_in_loop) {
    const std::vector<const Expr*> weights = WeightsOf(unit.nest, program);
    if (is_in_loop && unit.reach == Reach::kGrid && unit.team.resident_columns == 0 &&
        !weights.empty())
      matmuls.push_back({&unit, std::ranges::max(weights, {}, bytes_of)->buffer});
  });
  return matmuls;
}

}  // namespace

void PlanPrefetches(const GridTarget& target, GridProgram& grid) {
  const Program& program = grid.program;
  const auto bytes_of = [&](const MatMul& matmul) {
    return static_cast<int64_t>(program.buffers[matmul.weights].constant_bytes());
  };
  ForEachKernel(grid.program.body, [&](Statement& kernel) {
    const std::vector<MatMul> matmuls = FindMatMuls(kernel, program);
    int64_t bytes = 0;
    for (const MatMul& matmul : matmuls) bytes += bytes_of(matmul);
    if (bytes <= 2 * target.prefetch_bytes || target.prefetch_bytes == 0) return;
    for (size_t i = 0; i < matmuls.size(); ++i) {
      const MatMul& next = matmuls[(i + 1) % matmuls.size()];
      matmuls[i].statement->prefetch = {next.weights,
                                        std::min(bytes_of(next), target.prefetch_bytes)};
    }
  });
}

}  // namespace runnel::schedule
