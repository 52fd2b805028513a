#ifndef RUNNEL_COMMON_RUNTIME_PASSES_MONOTONIC_EXTREMA_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_MONOTONIC_EXTREMA_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Takes the maximum or minimum of a monotonic function's argument instead of that of its value, as
// TensorFlow's default optimizer does. So argmax(sigmoid(x)) tells apart values that all round to
// 1, and max(sqrt(x)) is not spoiled by an element that is slightly negative.
void SimplifyMonotonicExtrema(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_MONOTONIC_EXTREMA_H_
