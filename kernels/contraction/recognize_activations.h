#ifndef RUNNEL_KERNELS_CONTRACTION_RECOGNIZE_ACTIVATIONS_H_
#define RUNNEL_KERNELS_CONTRACTION_RECOGNIZE_ACTIVATIONS_H_

#include "framework/graph/graph.h"

namespace runnel {

// Finds Swish and both forms of GELU, which exporters spell in several ops, and makes each one op.
void RecognizeActivations(Region& region, const OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CONTRACTION_RECOGNIZE_ACTIVATIONS_H_
