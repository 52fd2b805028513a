#ifndef RUNNEL_KERNELS_CPU_PATTERN_KERNELS_H_
#define RUNNEL_KERNELS_CPU_PATTERN_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Ops that fill a tensor by a rule on positions: Range, OneHot, MatrixBandPart and the like.
void RegisterPatternKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_PATTERN_KERNELS_H_
