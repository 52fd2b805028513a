#include "kernels/cpu/signal/family.h"

#include "kernels/cpu/signal/fourier_kernels.h"
#include "kernels/cpu/signal/spectrum_kernels.h"
#include "kernels/cpu/signal/wav_kernels.h"

namespace runnel {

void RegisterSignalFamily(KernelRegistry& kernels) {
  RegisterFourierKernels(kernels);
  RegisterSpectrumKernels(kernels);
  RegisterWavKernels(kernels);
}

}  // namespace runnel
