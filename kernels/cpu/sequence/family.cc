#include "kernels/cpu/sequence/family.h"

#include "kernels/cpu/sequence/ctc_decoder_kernels.h"
#include "kernels/cpu/sequence/ctc_loss_kernel.h"
#include "kernels/cpu/sequence/lstm_kernels.h"

namespace runnel {

void RegisterSequenceFamily(KernelRegistry& kernels) {
  RegisterCtcDecoderKernels(kernels);
  RegisterCtcLossKernel(kernels);
  RegisterLstmKernels(kernels);
}

}  // namespace runnel
