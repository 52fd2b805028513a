#ifndef RUNNEL_COMPILER_SCHEDULE_GROUP_ROWS_H_
#define RUNNEL_COMPILER_SCHEDULE_GROUP_ROWS_H_

#include "compiler/schedule/grid_program.h"

namespace runnel::schedule {

// Makes parallel statements of the row groups around reductions, such as the stages of a softmax,
// of a normalization or of a decoder's attention. A block takes each task through all the nests and
// keeps what lies between them in its shared memory, so the grid need not meet after each nest.
void GroupRows(Program& program, const GridTarget& target);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_GROUP_ROWS_H_
