#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FOLD_SHAPES_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FOLD_SHAPES_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Makes constants of the shape arithmetic that static shapes settle, in `region` and all below it.
// What the arithmetic was about still runs, since it may fail.
void FoldShapes(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FOLD_SHAPES_H_
