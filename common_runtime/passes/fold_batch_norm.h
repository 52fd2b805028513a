#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FOLD_BATCH_NORM_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FOLD_BATCH_NORM_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Folds the constant per-channel scales and shifts that follow a convolution or matrix product into
// its weights and one BiasAdd. That covers FusedBatchNorm, and the Mul and Add that Keras 3 writes.
void FoldBatchNorm(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FOLD_BATCH_NORM_H_
