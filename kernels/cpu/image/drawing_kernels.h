#ifndef RUNNEL_KERNELS_CPU_IMAGE_DRAWING_KERNELS_H_
#define RUNNEL_KERNELS_CPU_IMAGE_DRAWING_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// DrawBoundingBoxes, in both versions.
void RegisterDrawingKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_DRAWING_KERNELS_H_
