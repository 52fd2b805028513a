#ifndef RUNNEL_KERNELS_ONEDNN_ONEDNN_DEVICE_H_
#define RUNNEL_KERNELS_ONEDNN_ONEDNN_DEVICE_H_

#include "framework/execution/device.h"

namespace runnel {

// Whether this processor has SSE4.1. The oneDNN library is compiled to assume it, so without it
// even oneDNN's reference code would stop at an illegal instruction.
bool ProcessorRunsOneDnn();

// The CPU, with oneDNN's kernels wherever they are the faster, or with none unless `runs_onednn`.
// `cpu` supplies the rest, and must outlive the result.
Device MakeOneDnnDevice(const Device& cpu, bool runs_onednn = ProcessorRunsOneDnn());

// This device uses oneDNN wherever it applies, so that tests can compare it with Runnel's kernels.
Device MakeAllOneDnnDevice(const Device& cpu);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_ONEDNN_ONEDNN_DEVICE_H_
