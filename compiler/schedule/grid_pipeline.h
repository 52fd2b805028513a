#ifndef RUNNEL_COMPILER_SCHEDULE_GRID_PIPELINE_H_
#define RUNNEL_COMPILER_SCHEDULE_GRID_PIPELINE_H_

#include "absl/status/statusor.h"
#include "compiler/ir/ir.h"
#include "compiler/schedule/grid_program.h"

namespace runnel::schedule {

// For a module that has been optimized. UNIMPLEMENTED says why a GPU cannot run it.
absl::StatusOr<GridProgram> ScheduleForGrid(const ir::Module& module, const GridTarget& target);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_GRID_PIPELINE_H_
