#ifndef RUNNEL_COMMON_RUNTIME_LEGALIZE_QUANTIZED_CONVOLUTIONS_H_
#define RUNNEL_COMMON_RUNTIME_LEGALIZE_QUANTIZED_CONVOLUTIONS_H_

#include "framework/graph/graph.h"
#include "framework/graph/op_def.h"

namespace runnel {

// Puts transposes around each UniformQuantizedConvolution and its hybrid, whose dimension numbers
// may order the axes in any way, since their kernels take channels last.
void TransposeQuantizedConvolutions(Region& region, const OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LEGALIZE_QUANTIZED_CONVOLUTIONS_H_
