#ifndef RUNNEL_KERNELS_CPU_PARSING_EXAMPLE_KERNEL_H_
#define RUNNEL_KERNELS_CPU_PARSING_EXAMPLE_KERNEL_H_

#include "framework/kernel_registry.h"

namespace runnel {

void RegisterExampleKernel(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_PARSING_EXAMPLE_KERNEL_H_
