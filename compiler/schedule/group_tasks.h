#ifndef RUNNEL_COMPILER_SCHEDULE_GROUP_TASKS_H_
#define RUNNEL_COMPILER_SCHEDULE_GROUP_TASKS_H_

#include "compiler/schedule/program.h"
#include "compiler/schedule/target.h"

namespace runnel::schedule {

// Splits heavy nests into tasks for the thread pool. Neighbouring nests that work row by row, as
// the stages of a softmax or of a recurrent cell do, share their tasks, so the threads synchronize
// once and a row stays in one core's cache. A matmul with too few rows for that is split by
// columns, so that each core keeps its own weights in its cache.
void GroupTasks(Program& program, const Target& target);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_GROUP_TASKS_H_
