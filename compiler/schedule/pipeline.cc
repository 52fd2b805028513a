#include "compiler/schedule/pipeline.h"

#include "compiler/schedule/assign_buffers.h"
#include "compiler/schedule/coalesce.h"
#include "compiler/schedule/collapse_axes.h"
#include "compiler/schedule/form_nests.h"
#include "compiler/schedule/group_tasks.h"
#include "compiler/schedule/liveness.h"
#include "compiler/schedule/merge_nests.h"
#include "compiler/schedule/tile_products.h"
#include "framework/errors.h"

namespace runnel::schedule {

Program Fuse(const ir::Module& module) {
  Program program = FormNests(module);
  // Copies stand between nests that could merge, and merged nests can work in place.
  for (int round = 0; round < 2; ++round) {
    MergeNests(program);
    RemoveDeadStores(program);
    CoalesceCopies(program);
  }
  ExpandCopies(program);
  MergeNests(program);
  RemoveDeadStores(program);
  return program;
}

absl::StatusOr<Program> Schedule(const ir::Module& module, const Target& target) {
  Program program = Fuse(module);
  CollapseAxes(program);
  GroupTasks(program, target);
  RETURN_IF_ERROR(TileProducts(program, target));
  AssignBuffers(program);
  return program;
}

}  // namespace runnel::schedule
