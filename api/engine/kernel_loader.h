#ifndef RUNNEL_API_ENGINE_KERNEL_LOADER_H_
#define RUNNEL_API_ENGINE_KERNEL_LOADER_H_

#include "compiler/jit/options.h"

namespace runnel {

// How generated kernels reach the GPU that OpenGpu gives; null for PTX. The build's configuration
// picks the definition.
jit::KernelLoader GpuKernelLoader();

}  // namespace runnel

#endif  // RUNNEL_API_ENGINE_KERNEL_LOADER_H_
