#ifndef RUNNEL_COMMON_RUNTIME_PASSES_FOLD_CONSTANTS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_FOLD_CONSTANTS_H_

#include <cstdint>

#include "common_runtime/passes/pass.h"

namespace runnel {

// A node is not folded if its outputs exceed its inputs by more than this many elements.
inline constexpr int64_t kMaxFoldedGrowth = 1 << 18;

// Replaces each pure node whose inputs are all constant by its value.
void FoldConstants(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_FOLD_CONSTANTS_H_
