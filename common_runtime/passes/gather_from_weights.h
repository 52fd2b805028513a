#ifndef RUNNEL_COMMON_RUNTIME_PASSES_GATHER_FROM_WEIGHTS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_GATHER_FROM_WEIGHTS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Makes an embedding lookup read its rows from the table's stored form, in the region and in those
// nested in it. This avoids a second, plain copy of a table that is narrow, or that is also a
// matmul's weight, as a tied embedding is.
void GatherFromWeights(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_GATHER_FROM_WEIGHTS_H_
