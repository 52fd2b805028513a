#ifndef RUNNEL_KERNELS_ONEDNN_ONEDNN_ENGINE_H_
#define RUNNEL_KERNELS_ONEDNN_ONEDNN_ENGINE_H_

#include "kernels/contraction/contraction.h"

namespace runnel {

// Every float32 matmul and convolution for which oneDNN has optimized code.
const ContractionEngine& OneDnnContractions();

}  // namespace runnel

#endif  // RUNNEL_KERNELS_ONEDNN_ONEDNN_ENGINE_H_
