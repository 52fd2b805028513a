#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_NATIVE_ENGINE_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_NATIVE_ENGINE_H_

#include "kernels/contraction/contraction.h"

namespace runnel {

// Runnel's own matmuls and convolutions. They need no library, and decline nothing.
const ContractionEngine& NativeEngine();

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_NATIVE_ENGINE_H_
