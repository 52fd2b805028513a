#ifndef RUNNEL_KERNELS_CPU_PRECISION_DEVICE_H_
#define RUNNEL_KERNELS_CPU_PRECISION_DEVICE_H_

#include "framework/execution/device.h"
#include "framework/ops/precision.h"

namespace runnel {

// `cpu` with a rewrite that lets matmuls, convolutions and attention multiply at that precision. It
// is `cpu` itself if the processor would gain nothing.
Device WithPrecision(const Device& cpu, Precision precision);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_PRECISION_DEVICE_H_
