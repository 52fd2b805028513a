#ifndef RUNNEL_COMMON_RUNTIME_LEGALIZE_WIDEN_H_
#define RUNNEL_COMMON_RUNTIME_LEGALIZE_WIDEN_H_

#include "framework/graph/graph.h"

namespace runnel {

// Rewrites arithmetic on narrow dtypes to run in float32, int32 or int64, between two casts.
// Kernels then exist for four dtypes instead of twelve, which keeps the library small and quick to
// build.
void WidenNarrowTypes(Region& region, const OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LEGALIZE_WIDEN_H_
