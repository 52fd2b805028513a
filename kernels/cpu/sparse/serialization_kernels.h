#ifndef RUNNEL_KERNELS_CPU_SPARSE_SERIALIZATION_KERNELS_H_
#define RUNNEL_KERNELS_CPU_SPARSE_SERIALIZATION_KERNELS_H_

#include "framework/kernel_registry.h"

namespace runnel {

// SerializeSparse and DeserializeSparse, for one tensor or many.
void RegisterSparseSerializationKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SPARSE_SERIALIZATION_KERNELS_H_
