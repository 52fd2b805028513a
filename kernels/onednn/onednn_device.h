#ifndef RUNNEL_KERNELS_ONEDNN_ONEDNN_DEVICE_H_
#define RUNNEL_KERNELS_ONEDNN_ONEDNN_DEVICE_H_

#include "framework/device.h"

namespace runnel {

// The CPU, with oneDNN's kernels wherever they are the faster. `cpu` supplies the rest, and must
// outlive the result.
Device MakeOneDnnDevice(const Device& cpu);

// With oneDNN's kernels wherever they apply, for setting them against their twins.
Device MakeAllOneDnnDevice(const Device& cpu);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_ONEDNN_ONEDNN_DEVICE_H_
