#include "kernels/cpu/text/family.h"

namespace runnel {

void RegisterTextFamily(KernelRegistry& kernels) {
  RegisterBoiseKernels(kernels);
  RegisterConstrainedSequenceKernel(kernels);
  RegisterFlatModelKernels(kernels);
  RegisterNormalizeKernels(kernels);
  RegisterRegexSplitKernel(kernels);
  RegisterSentenceKernels(kernels);
  RegisterSentencepieceKernels(kernels);
  RegisterSpanningTreeKernel(kernels);
  RegisterTextSplitKernels(kernels);
  RegisterTokenSequenceKernels(kernels);
  RegisterWordpieceKernel(kernels);
}

}  // namespace runnel
