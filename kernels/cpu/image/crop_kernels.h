#ifndef RUNNEL_KERNELS_CPU_IMAGE_CROP_KERNELS_H_
#define RUNNEL_KERNELS_CPU_IMAGE_CROP_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// CropAndResize and its gradients.
void RegisterCropKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_CROP_KERNELS_H_
