#ifndef RUNNEL_COMPILER_SCHEDULE_OUTLINE_ROUTINES_H_
#define RUNNEL_COMPILER_SCHEDULE_OUTLINE_ROUTINES_H_

#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Cuts each long block into *routines*, which are functions of a bounded size that are compiled
// separately. LLVM's time grows faster than the size of a function, and a compile can pause or stop
// only between two routines.
void OutlineRoutines(Program& program);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_OUTLINE_ROUTINES_H_
