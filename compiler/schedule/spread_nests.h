#ifndef RUNNEL_COMPILER_SCHEDULE_SPREAD_NESTS_H_
#define RUNNEL_COMPILER_SCHEDULE_SPREAD_NESTS_H_

#include "absl/status/status.h"
#include "compiler/schedule/grid_program.h"

namespace runnel::schedule {

// Chooses the size of the grid, each buffer's space, and each nest's reach and team. Products
// become sums. Small work is repeated by every block in its own memory, which is sooner done than a
// meeting of the blocks.
absl::Status SpreadNests(GridProgram& grid, const GridTarget& target);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_SPREAD_NESTS_H_
