#ifndef RUNNEL_COMMON_RUNTIME_PASSES_RESCUE_FORMULAS_H_
#define RUNNEL_COMMON_RUNTIME_PASSES_RESCUE_FORMULAS_H_

#include "common_runtime/passes/pass.h"

namespace runnel {

// Replaces formulas that underflow or cancel, as TensorFlow's default optimizer does. Models are
// written and tested with that optimizer on, so their results depend on it.
//
//   log(softmax(x)) -> log_softmax(x)      exp(x) - 1 -> expm1(x)      x ^ 0.5  -> sqrt(x)
//   log(1 + x)      -> log1p(x)            1 / (1 / x) -> x            x ^ -0.5 -> rsqrt(x)
void RescueFormulas(Region& region, const PassContext& context);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_PASSES_RESCUE_FORMULAS_H_
