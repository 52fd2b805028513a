#ifndef RUNNEL_COMPILER_SCHEDULE_SPREAD_NESTS_H_
#define RUNNEL_COMPILER_SCHEDULE_SPREAD_NESTS_H_

#include "compiler/schedule/grid_program.h"

namespace runnel::schedule {

// Chooses the size of a kernel's grid, the space of each of its buffers from `first_local` on, and
// each nest's reach. Small work is repeated by every block in its own memory, which is sooner done
// than a meeting of the blocks. A kernel that is one large nest gets its size from ChooseTeams.
void SpreadNests(Statement& kernel, int first_local, const GridTarget& target, GridProgram& grid);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_SPREAD_NESTS_H_
