#ifndef RUNNEL_COMPILER_SCHEDULE_COALESCE_H_
#define RUNNEL_COMPILER_SCHEDULE_COALESCE_H_

#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Merges a copy's source and destination into one buffer wherever no result can change, so that
// updates and loop state work in place.
void CoalesceCopies(Program& program);

// Turns the copies that remain into nests.
void ExpandCopies(Program& program);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_COALESCE_H_
