#ifndef RUNNEL_KERNELS_CPU_PARSING_FAMILY_H_
#define RUNNEL_KERNELS_CPU_PARSING_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterParsingFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

// Raw bytes, serialized tensors and compressed data.
void RegisterBytesKernels(KernelRegistry& kernels);

void RegisterCsvKernel(KernelRegistry& kernels);

void RegisterExampleKernel(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_PARSING_FAMILY_H_
