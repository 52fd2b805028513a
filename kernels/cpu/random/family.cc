#include "kernels/cpu/random/family.h"

#include "kernels/cpu/random/binomial_kernel.h"
#include "kernels/cpu/random/candidate_kernels.h"
#include "kernels/cpu/random/choice_kernels.h"
#include "kernels/cpu/random/distorted_box_kernel.h"
#include "kernels/cpu/random/fill_kernels.h"
#include "kernels/cpu/random/rejection_kernels.h"
#include "kernels/cpu/random/streams.h"
#include "kernels/cpu/random/truncated_normal_kernels.h"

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
