#ifndef RUNNEL_KERNELS_CPU_JPEG_KERNEL_H_
#define RUNNEL_KERNELS_CPU_JPEG_KERNEL_H_

#include "framework/kernel_registry.h"

namespace runnel {

// DecodeJpeg.
void RegisterJpegKernel(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_JPEG_KERNEL_H_
