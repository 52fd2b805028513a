#ifndef RUNNEL_COMMON_RUNTIME_PASSES_PIPELINE_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_PIPELINE_H_

#include <span>

#include "common_runtime/passes/pass.h"

namespace runnel {

// Inlines, removes identities and makes constants of variables, but leaves the arithmetic as it is.
void Specialize(Region& region, const PassContext& context);

// The optimizer, in order: Specialize, all the other passes, and the device's rewrites. Each stage
// takes a legalized region whose status is OK. Planning may pause between stages.
std::span<const Pass> OptimizerStages();

// Runs all the stages without a pause.
void Optimize(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_PIPELINE_H_
