#ifndef RUNNEL_COMPILER_SCHEDULE_ASSIGN_BUFFERS_H_
#define RUNNEL_COMPILER_SCHEDULE_ASSIGN_BUFFERS_H_

#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Puts small temporaries on the stack, where they mostly become registers, and shares out the
// arena's slots among the rest. It also records each call site's buffers.
void AssignBuffers(Program& program);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_ASSIGN_BUFFERS_H_
