#ifndef RUNNEL_COMPILER_SCHEDULE_COALESCE_H_
#define RUNNEL_COMPILER_SCHEDULE_COALESCE_H_

#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Makes one buffer of the two ends of a copy wherever nothing can tell, so that updates and loop
// state work in place.
void CoalesceCopies(Program& program);

// Turns the copies that remain into nests.
void ExpandCopies(Program& program);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_COALESCE_H_
