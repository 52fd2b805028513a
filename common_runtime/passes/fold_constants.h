#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FOLD_CONSTANTS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FOLD_CONSTANTS_H_

#include <cstdint>

#include "common_runtime/passes/pass.h"

namespace runnel {

// Folding may make this many elements more than a node takes in, and no more.
inline constexpr int64_t kMaxFoldedGrowth = 1 << 18;

// Computes the pure nodes whose inputs are all constant.
void FoldConstants(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FOLD_CONSTANTS_H_
