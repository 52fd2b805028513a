#ifndef RUNNEL_COMPILER_SCHEDULE_SPLIT_REDUCTIONS_H_
#define RUNNEL_COMPILER_SCHEDULE_SPLIT_REDUCTIONS_H_

#include "compiler/schedule/grid_program.h"

namespace runnel::schedule {

// A long reduction with few results would keep only a few blocks busy. This makes two nests of it:
// the first reduces chunks of its terms on the whole grid, and the second their results.
void SplitLongReductions(Program& program, const GridTarget& target);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_SPLIT_REDUCTIONS_H_
