#ifndef RUNNEL_COMPILER_PASSES_SINK_UPDATES_H_
#define RUNNEL_COMPILER_PASSES_SINK_UPDATES_H_

#include "compiler/ir/ir.h"

namespace runnel::ir {

// Moves an update below the later reads of the array's old elements, where nothing forbids it. An
// update that comes first must copy the whole array.
bool SinkUpdates(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_SINK_UPDATES_H_
