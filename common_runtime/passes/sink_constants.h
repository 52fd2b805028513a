#ifndef RUNNEL_COMMON_RUNTIME_PASSES_SINK_CONSTANTS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_SINK_CONSTANTS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Copies the constants and variable handles that a node passes to its callees into their regions,
// so that weights are as constant within a loop as they are outside it.
void SinkConstants(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_SINK_CONSTANTS_H_
