#ifndef RUNNEL_KERNELS_CPU_RAGGED_FAMILY_H_
#define RUNNEL_KERNELS_CPU_RAGGED_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterRaggedFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

// RaggedTensorToTensor and RaggedTensorToSparse.
void RegisterRaggedConversionKernels(KernelRegistry& kernels);

// RaggedGather and RaggedRange, which together slice and tile ragged tensors.
void RegisterRaggedGatherKernels(KernelRegistry& kernels);

// Ragged tensors as variants, which is how lists and loops carry them.
void RegisterRaggedVariantKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_RAGGED_FAMILY_H_
