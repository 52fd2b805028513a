#ifndef RUNNEL_KERNELS_CPU_ARRAY_FAMILY_H_
#define RUNNEL_KERNELS_CPU_ARRAY_FAMILY_H_

namespace runnel {

class KernelRegistry;

void RegisterArrayFamily(KernelRegistry& kernels);

// The functions below are the parts that the one above is made of.

// Print and PrintV2, which write to the log sink unless they name a file, and Timestamp.
void RegisterLoggingKernels(KernelRegistry& kernels);

// The layered copies, and the ops that compute with positions.
void RegisterPermutationKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_ARRAY_FAMILY_H_
