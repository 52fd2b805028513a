#ifndef RUNNEL_API_ENGINE_ONEDNN_H_
#define RUNNEL_API_ENGINE_ONEDNN_H_

#include "framework/execution/device.h"

namespace runnel {

// `cpu` with oneDNN's kernels, in a build that has them.
Device WithOneDnn(const Device& cpu);

}  // namespace runnel

#endif  // RUNNEL_API_ENGINE_ONEDNN_H_
