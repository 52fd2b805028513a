#ifndef RUNNEL_COMPILER_SCHEDULE_PLAN_PREFETCHES_H_
#define RUNNEL_COMPILER_SCHEDULE_PLAN_PREFETCHES_H_

#include "compiler/schedule/grid_program.h"

namespace runnel::schedule {

// Where a program's weights outgrow the GPU's cache, has each matmul in a kernel's loop end by
// fetching the weights of the next one. The memory then stays busy while the blocks meet and do
// small work.
void PlanPrefetches(const GridTarget& target, GridProgram& grid);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_PLAN_PREFETCHES_H_
