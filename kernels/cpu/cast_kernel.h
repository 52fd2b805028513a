#ifndef RUNNEL_KERNELS_CPU_CAST_KERNEL_H_
#define RUNNEL_KERNELS_CPU_CAST_KERNEL_H_

#include "framework/execution/kernel_registry.h"

namespace runnel {

using CastLoop = void (*)(const void* in, void* out, int64_t count);

// Null unless each dtype is bool, an integer, float32 or float64.
CastLoop FindCastLoop(DataType from, DataType to);

void RegisterCastKernel(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CAST_KERNEL_H_
