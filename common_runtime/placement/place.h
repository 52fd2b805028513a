#ifndef RUNNEL_COMMON_RUNTIME_PLACEMENT_PLACE_H_
#define RUNNEL_COMMON_RUNTIME_PLACEMENT_PLACE_H_

#include "framework/execution/device.h"
#include "framework/graph/graph.h"

namespace runnel {

// Marks the nodes of a legalized region, and of those nested in it, that run on the device's
// accelerator, and inserts every copy between its memory and the host's. No pass may follow.
void Place(Region& region, const Device& device, const OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PLACEMENT_PLACE_H_
