#ifndef RUNNEL_COMMON_RUNTIME_PASSES_PIPELINE_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_PIPELINE_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Inlines, removes identities and makes constants of variables, but leaves the arithmetic as it is.
void Specialize(Region& region, const PassContext& context);

// Specializes a legalized region, then runs all the other passes and the device's rewrites.
void Optimize(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_PIPELINE_H_
