#ifndef RUNNEL_COMPILER_SCHEDULE_GRID_PIPELINE_H_
#define RUNNEL_COMPILER_SCHEDULE_GRID_PIPELINE_H_

#include "absl/status/statusor.h"
#include "compiler/ir/ir.h"
#include "compiler/schedule/grid_program.h"

namespace runnel::schedule {

// Turns an optimized module into kernels and library calls. UNIMPLEMENTED says why a GPU cannot run
// it.
absl::StatusOr<GridProgram> ScheduleForGrid(const ir::Module& module, const GridTarget& target);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_GRID_PIPELINE_H_
