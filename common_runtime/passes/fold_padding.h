#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FOLD_PADDING_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FOLD_PADDING_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Has a convolution do the zero padding that comes before it, which saves a copy of its input.
void FoldPadding(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FOLD_PADDING_H_
