#ifndef RUNNEL_KERNELS_CPU_CPU_DEVICE_H_
#define RUNNEL_KERNELS_CPU_CPU_DEVICE_H_

#include "framework/execution/device.h"

namespace runnel {

// The CPU, with Runnel's own kernels alone.
Device MakeCpuDevice();

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CPU_DEVICE_H_
