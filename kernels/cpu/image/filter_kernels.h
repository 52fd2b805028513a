#ifndef RUNNEL_KERNELS_CPU_IMAGE_FILTER_KERNELS_H_
#define RUNNEL_KERNELS_CPU_IMAGE_FILTER_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// The resizing ops, and the gradients, that an AxisFilter describes.
void RegisterFilterKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_FILTER_KERNELS_H_
