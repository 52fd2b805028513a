#ifndef RUNNEL_COMPILER_SCHEDULE_COLLAPSE_AXES_H_
#define RUNNEL_COMPILER_SCHEDULE_COLLAPSE_AXES_H_

#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Gives each nest and reduction the fewest axes that its layouts allow, so that inner loops are
// long.
void CollapseAxes(Program& program);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_COLLAPSE_AXES_H_
