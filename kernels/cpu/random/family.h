#ifndef RUNNEL_KERNELS_CPU_RANDOM_FAMILY_H_
#define RUNNEL_KERNELS_CPU_RANDOM_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterRandomFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

// Multinomial samples and shuffles.
void RegisterChoiceKernels(KernelRegistry& kernels);

void RegisterDistortedBoxKernel(KernelRegistry& kernels);

// Uniform and normal samples, a block of bits at a time.
void RegisterRandomFillKernels(KernelRegistry& kernels);

// Gamma and Poisson samples, each of which takes as many attempts as it needs.
void RegisterRejectionKernels(KernelRegistry& kernels);

void RegisterBinomialKernel(KernelRegistry& kernels);

void RegisterCandidateKernels(KernelRegistry& kernels);

// Normal distributions between any bounds.
void RegisterTruncatedNormalKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RANDOM_FAMILY_H_
