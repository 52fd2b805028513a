#ifndef RUNNEL_COMMON_RUNTIME_PASSES_INLINE_KNOWN_CALLS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_INLINE_KNOWN_CALLS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Inlines the calls that remain, and the branch that a constant selects of an If or a Case.
void InlineKnownCalls(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_INLINE_KNOWN_CALLS_H_
