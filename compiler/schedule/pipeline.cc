#include "compiler/schedule/pipeline.h"

#include <iterator>
#include <utility>

#include "compiler/schedule/assign_buffers.h"
#include "compiler/schedule/coalesce.h"
#include "compiler/schedule/collapse_axes.h"
#include "compiler/schedule/form_nests.h"
#include "compiler/schedule/group_tasks.h"
#include "compiler/schedule/liveness.h"
#include "compiler/schedule/merge_nests.h"
#include "compiler/schedule/outline_routines.h"
#include "compiler/schedule/pack_weights.h"
#include "compiler/schedule/tile_matmuls.h"
#include "framework/base/errors.h"

namespace runnel::schedule {
namespace {

using Pass = absl::Status (*)(Program&, const Target&);

template <void (*kRun)(Program&)>
absl::Status ForAnyTarget(Program& program, const Target& /*target*/) {
  kRun(program);
  return absl::OkStatus();
}

void MergeAndPrune(Program& program) {
  MergeNests(program);
  RemoveDeadStores(program);
}

// Copies stand between nests that could merge, and merged nests can work in place, so the two take
// turns.
constexpr void (*kFusion[])(Program&) = {
    MergeAndPrune, CoalesceCopies, MergeAndPrune, CoalesceCopies, ExpandCopies, MergeAndPrune,
};

constexpr Pass kForCpu[] = {
    ForAnyTarget<CollapseAxes>,
    [](Program& program, const Target& target) {
      GroupTasks(program, target);
      return absl::OkStatus();
    },
    TileMatMuls,
    [](Program& program, const Target& /*target*/) { return LoadWeights(program); },
    ForAnyTarget<OutlineRoutines>,
    ForAnyTarget<AssignBuffers>,
};

}  // namespace

Program Fuse(const ir::Module& module) {
  Program program = FormNests(module);
  for (const auto pass : kFusion) pass(program);
  return program;
}

absl::StatusOr<Program> Schedule(const ir::Module& module, const Target& target) {
  Scheduler scheduler(module, target);
  while (!scheduler.is_done()) RETURN_IF_ERROR(scheduler.RunNextPass());
  return std::move(scheduler).Finish();
}

Scheduler::Scheduler(const ir::Module& module, const Target& target)
    : program_(FormNests(module)), target_(target) {}

bool Scheduler::is_done() const { return passes_run_ == std::size(kFusion) + std::size(kForCpu); }

absl::Status Scheduler::RunNextPass() {
  const size_t index = passes_run_++;
  if (index >= std::size(kFusion)) return kForCpu[index - std::size(kFusion)](program_, target_);
  kFusion[index](program_);
  return absl::OkStatus();
}

}  // namespace runnel::schedule
