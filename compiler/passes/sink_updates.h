#ifndef RUNNEL_COMPILER_PASSES_SINK_UPDATES_H_
#define RUNNEL_COMPILER_PASSES_SINK_UPDATES_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Moves an update below the later reads of the array's old elements, where dependencies allow. The
// update can then work in place, whereas before those reads it would have to copy the whole array.
bool SinkUpdates(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_SINK_UPDATES_H_
