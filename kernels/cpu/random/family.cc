#include "kernels/cpu/random/family.h"

#include "kernels/cpu/random/choice_kernels.h"
#include "kernels/cpu/random/distorted_box_kernel.h"
#include "kernels/cpu/random/fill_kernels.h"
#include "kernels/cpu/random/rejection_kernels.h"
#include "kernels/cpu/random/streams.h"

namespace runnel {

void RegisterRandomFamily(KernelRegistry& kernels) {
  RegisterGeneratorStateKernels(kernels);
  RegisterRandomFillKernels(kernels);
  RegisterRejectionKernels(kernels);
  RegisterChoiceKernels(kernels);
  RegisterDistortedBoxKernel(kernels);
}

}  // namespace runnel
