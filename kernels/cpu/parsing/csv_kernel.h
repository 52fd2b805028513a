#ifndef RUNNEL_KERNELS_CPU_PARSING_CSV_KERNEL_H_
#define RUNNEL_KERNELS_CPU_PARSING_CSV_KERNEL_H_

#include "framework/kernel_registry.h"

namespace runnel {

void RegisterCsvKernel(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_PARSING_CSV_KERNEL_H_
