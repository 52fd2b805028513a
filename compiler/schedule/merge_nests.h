#ifndef RUNNEL_COMPILER_SCHEDULE_MERGE_NESTS_H_
#define RUNNEL_COMPILER_SCHEDULE_MERGE_NESTS_H_

#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Joins nests of one size that touch the same elements, so that a value goes from one to the other
// in a register. What follows a matmul or a reduction thus becomes its epilogue.
void MergeNests(Program& program);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_MERGE_NESTS_H_
