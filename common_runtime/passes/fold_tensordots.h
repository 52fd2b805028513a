#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FOLD_TENSORDOTS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FOLD_TENSORDOTS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Turns Reshape, MatMul and Reshape into one BatchMatMulV2, in the region and in those nested in
// it. A dense layer on a sequence is exported that way, and the reshapes would keep its bias,
// activation and residual from becoming the matmul's epilogue.
void FoldTensordots(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FOLD_TENSORDOTS_H_
