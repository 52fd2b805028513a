#include "kernels/cpu/signal/family.h"

namespace runnel {

void RegisterSignalFamily(KernelRegistry& kernels) {
  RegisterFourierKernels(kernels);
  RegisterSpectrumKernels(kernels);
  RegisterWavKernels(kernels);
}

}  // namespace runnel
