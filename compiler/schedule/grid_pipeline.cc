#include "compiler/schedule/grid_pipeline.h"

#include <algorithm>
#include <set>
#include <vector>

#include "compiler/schedule/assign_buffers.h"
#include "compiler/schedule/choose_teams.h"
#include "compiler/schedule/collapse_axes.h"
#include "compiler/schedule/form_kernels.h"
#include "compiler/schedule/grid_nests.h"
#include "compiler/schedule/group_rows.h"
#include "compiler/schedule/nest.h"
#include "compiler/schedule/pipeline.h"
#include "compiler/schedule/place_barriers.h"
#include "compiler/schedule/plan_prefetches.h"
#include "compiler/schedule/sink_producers.h"
#include "compiler/schedule/split_matmuls.h"
#include "compiler/schedule/split_reductions.h"
#include "compiler/schedule/spread_nests.h"
#include "framework/base/errors.h"

namespace runnel::schedule {
namespace {

using Kind = Statement::Kind;

// Settles what a launch of the kernel needs: its parameters, and how its blocks meet.
absl::Status Finish(const Statement& statement, const GridTarget& target, GridProgram& grid) {
  // A kernel's parameters may take 32 KiB.
  constexpr size_t kMostParameters = 4000;
  GridKernel& kernel = grid.kernels[statement.site];
  const Footprint footprint(statement);
  std::set<int> buffers = footprint.reads;
  buffers.insert(footprint.writes.begin(), footprint.writes.end());
  for (const int buffer : buffers) {
    if (grid.homes[buffer].space == Space::kGlobal) kernel.buffers.push_back(buffer);
  }
  if (kernel.buffers.size() + grid.program.symbols.size() > kMostParameters)
    return Unimplemented("a kernel on the GPU would need more than %d buffers", kMostParameters);
  // After a failed check the buffers hold garbage, which only indices and loops can turn into harm.
  kernel.skips_after_failure =
      grid.control_words > 0 && (footprint.is_indexed || footprint.may_stop);
  const bool blocks_meet = kernel.poll_interval > 0 || Contains(statement, [](const auto& part) {
                             return part.kind == Kind::kBarrier && part.reach == Reach::kGrid;
                           });
  if (kernel.blocks == 1 || !blocks_meet) return absl::OkStatus();
  kernel.sync =
      kernel.blocks <= target.cluster_blocks ? GridKernel::Sync::kCluster : GridKernel::Sync::kGrid;
  if (kernel.sync == GridKernel::Sync::kGrid) {
    kernel.barrier_word = grid.control_words;
    grid.control_words += ControlWords::kLineWords;
  }
  return absl::OkStatus();
}

void AssignArena(GridProgram& grid) {
  Program& program = grid.program;
  std::set<int> used;
  for (const Statement& statement : program.body) {
    Footprint footprint(statement);
    used.merge(footprint.reads);
    used.merge(footprint.writes);
  }
  std::vector<int> temporaries;
  for (const int buffer : used) {
    if (program.buffers[buffer].kind == Buffer::Kind::kTemporary &&
        grid.homes[buffer].space == Space::kGlobal)
      temporaries.push_back(buffer);
  }
  AssignSlots(program, std::move(temporaries));
}

}  // namespace

absl::StatusOr<GridProgram> ScheduleForGrid(const ir::Module& module, const GridTarget& target) {
  GridProgram grid = {Fuse(module)};
  Program& program = grid.program;
  SplitMatMuls(program, target);
  CollapseAxes(program);
  SplitLongReductions(program, target);
  ForEachStatement(program.body, [&](const Statement& statement) {
    if (statement.kind == Kind::kCheck || !statement.blocks.empty())
      grid.control_words = ControlWords::kLineWords;
  });
  GroupRows(program, target);
  FormKernels(program, target);
  const int first_local = LocalizeBuffers(program, target);

  std::vector<Statement*> kernels;
  ForEachKernel(program.body, [&](Statement& kernel) { kernels.push_back(&kernel); });
  grid.kernels.resize(kernels.size());
  for (Statement* kernel : kernels) {
    if (ContainsLoop(*kernel)) SinkProducers(kernel->blocks[0], first_local, program);
    SpreadNests(*kernel, first_local, target, grid);
    RETURN_IF_ERROR(ChooseTeams(*kernel, target, grid));
    PlaceBarriers(*kernel, grid);
    RETURN_IF_ERROR(Finish(*kernel, target, grid));
  }
  grid.homes.resize(program.buffers.size());
  PlanPrefetches(target, grid);
  AssignArena(grid);
  return grid;
}

}  // namespace runnel::schedule
