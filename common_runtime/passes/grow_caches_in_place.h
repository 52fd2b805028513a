#ifndef RUNNEL_COMMON_RUNTIME_PASSES_GROW_CACHES_IN_PLACE_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_GROW_CACHES_IN_PLACE_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Keeps a loop's key-value cache in a buffer with room to spare, since concatenating a key on each
// iteration would copy the whole cache each time. The pass applies where only fused calls read the
// cache, and makes them read the part that is filled.
void GrowCachesInPlace(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_GROW_CACHES_IN_PLACE_H_
