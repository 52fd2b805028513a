#ifndef RUNNEL_KERNELS_CPU_SEQUENCE_FAMILY_H_
#define RUNNEL_KERNELS_CPU_SEQUENCE_FAMILY_H_

#include "framework/kernel_registry.h"

namespace runnel {

void RegisterSequenceFamily(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SEQUENCE_FAMILY_H_
