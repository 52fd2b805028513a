#ifndef RUNNEL_COMPILER_SCHEDULE_SINK_PRODUCERS_H_
#define RUNNEL_COMPILER_SCHEDULE_SINK_PRODUCERS_H_

#include "compiler/schedule/program.h"

namespace runnel::schedule {

// Computes a nest's values inside the one nest that reads them, where that reads each at most once.
// In a recurrent cell the threads that sum a unit's gates then go on to its new state, and the
// blocks meet once in each iteration instead of twice. State that such a nest both reads across
// and replaces gets two halves, which take turns.
//
// `body` is a kernel's, and the buffers from `first_local` on are its own.
void SinkProducers(Statements& body, int first_local, Program& program);

}  // namespace runnel::schedule

#endif  // RUNNEL_COMPILER_SCHEDULE_SINK_PRODUCERS_H_
