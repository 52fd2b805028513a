#ifndef RUNNEL_KERNELS_ONEDNN_ONEDNN_DEVICE_H_
#define RUNNEL_KERNELS_ONEDNN_ONEDNN_DEVICE_H_

#include "framework/device.h"

namespace runnel {

// The CPU, with oneDNN's kernels wherever they are the faster.
Device MakeOneDnnDevice();

}  // namespace runnel

#endif  // RUNNEL_KERNELS_ONEDNN_ONEDNN_DEVICE_H_
