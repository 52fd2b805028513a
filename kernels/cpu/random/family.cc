#include "kernels/cpu/random/family.h"

#include "kernels/cpu/random/streams.h"

namespace runnel {

void RegisterRandomFamily(KernelRegistry& kernels) {
  RegisterGeneratorStateKernels(kernels);
  RegisterRandomFillKernels(kernels);
  RegisterRejectionKernels(kernels);
  RegisterBinomialKernel(kernels);
  RegisterTruncatedNormalKernels(kernels);
  RegisterChoiceKernels(kernels);
  RegisterCandidateKernels(kernels);
  RegisterDistortedBoxKernel(kernels);
}

}  // namespace runnel
