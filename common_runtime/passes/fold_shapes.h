#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FOLD_SHAPES_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FOLD_SHAPES_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Replaces shape arithmetic by constants where static shapes settle it, in `region` and those
// nested in it. The node whose shape was asked for still runs, since it may fail.
void FoldShapes(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FOLD_SHAPES_H_
