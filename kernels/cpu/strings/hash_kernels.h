#ifndef RUNNEL_KERNELS_CPU_STRINGS_HASH_KERNELS_H_
#define RUNNEL_KERNELS_CPU_STRINGS_HASH_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// Hash buckets and Fingerprint.
void RegisterHashKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_HASH_KERNELS_H_
