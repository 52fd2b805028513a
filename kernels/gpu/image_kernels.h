#ifndef RUNNEL_KERNELS_GPU_IMAGE_KERNELS_H_
#define RUNNEL_KERNELS_GPU_IMAGE_KERNELS_H_

#include "framework/execution/kernel_registry.h"
#include "framework/ops/window.h"
#include "kernels/gpu/functors/geometry.h"

namespace runnel::gpu {

Geometry GeometryOf(const Window& window);

// Pooling and resizing.
void RegisterImageKernels(KernelRegistry& kernels);

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_IMAGE_KERNELS_H_
