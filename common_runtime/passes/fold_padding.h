#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FOLD_PADDING_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FOLD_PADDING_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Merges a zero Pad into the convolution that follows it, which saves a copy of the input.
void FoldPadding(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FOLD_PADDING_H_
