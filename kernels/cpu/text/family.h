#ifndef RUNNEL_KERNELS_CPU_TEXT_FAMILY_H_
#define RUNNEL_KERNELS_CPU_TEXT_FAMILY_H_

namespace runnel {

class KernelRegistry;

// The kernels of TensorFlow Text's ops.
void RegisterTextFamily(KernelRegistry& kernels);

// The family's parts, one for each file.
void RegisterBoiseKernels(KernelRegistry& kernels);
void RegisterConstrainedSequenceKernel(KernelRegistry& kernels);
void RegisterFlatModelKernels(KernelRegistry& kernels);
void RegisterNormalizeKernels(KernelRegistry& kernels);
void RegisterRegexSplitKernel(KernelRegistry& kernels);
void RegisterSentenceKernels(KernelRegistry& kernels);
void RegisterSentencepieceKernels(KernelRegistry& kernels);
void RegisterSpanningTreeKernel(KernelRegistry& kernels);
void RegisterTextSplitKernels(KernelRegistry& kernels);
void RegisterTokenSequenceKernels(KernelRegistry& kernels);
void RegisterWordpieceKernel(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_FAMILY_H_
