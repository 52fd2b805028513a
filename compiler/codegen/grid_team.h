#ifndef RUNNEL_COMPILER_CODEGEN_GRID_TEAM_H_
#define RUNNEL_COMPILER_CODEGEN_GRID_TEAM_H_

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/codegen/grid_dialect.h"

namespace runnel::codegen {

// The dialect's numbers are int32, and positions are int64.
inline Code Widen(Code x) { return x.Cast(LLVMZExt, x.function().TypeOf(DataType::kInt64)); }

// One thread's place among the teams of its block. The threads of a team share one point's
// reductions, and each is one of its lanes.
class GridTeam {
 public:
  GridTeam(const schedule::Team& team, int block_threads, GridDialect& dialect);

  int size() const { return size_; }
  int teams_in_block() const { return threads_ / size_; }
  // The team's index and the thread's lane are int64.
  Code index_in_block() const { return index_; }
  Code lane() const { return lane_; }

  // Combines the lanes' partial results of each reduction. The whole block must call it, and the
  // totals hold in each team's first lane.
  std::vector<Code> Join(std::span<const schedule::Expr* const> reductions,
                         std::vector<Code> partials) const;

 private:
  Code Exchange(Code x, DataType dtype, int distance) const;

  GridDialect& dialect_;
  const int threads_, size_;
  const int lane_stride_;  // How far apart in the block a team's threads are.
  Code thread_, index_, lane_;
};

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_GRID_TEAM_H_
