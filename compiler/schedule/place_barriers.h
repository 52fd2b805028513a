#ifndef RUNNEL_COMPILER_SCHEDULE_PLACE_BARRIERS_H_
#define RUNNEL_COMPILER_SCHEDULE_PLACE_BARRIERS_H_

#include "compiler/schedule/grid_program.h"

namespace runnel::schedule {

// Puts a barrier between any two of a kernel's nests, in one iteration of a loop or across two, of
// which one writes what the other touches. Checks, loops and branches must read only private flags.
void PlaceBarriers(Statement& kernel, const GridProgram& grid);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_PLACE_BARRIERS_H_
