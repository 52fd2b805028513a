// Each function registers kernels that serve any device, since they do no arithmetic on elements.

#ifndef RUNNEL_KERNELS_COMMON_COMMON_KERNELS_H_
#define RUNNEL_KERNELS_COMMON_COMMON_KERNELS_H_

namespace runnel {

class KernelRegistry;

// Calls, While, For, If, Case, Switch and Merge.
void RegisterControlFlowKernels(KernelRegistry& kernels);

// The ops that read a TensorList.
void RegisterListReadKernels(KernelRegistry& kernels);

// The ops that make or change a TensorList.
void RegisterListWriteKernels(KernelRegistry& kernels);

void RegisterOptionalKernels(KernelRegistry& kernels);

// TensorFlow 1's TensorArray: a resource whose elements are each written once.
void RegisterTensorArrayKernels(KernelRegistry& kernels);

// The copies between the host and any accelerator.
void RegisterTransferKernels(KernelRegistry& kernels);

// Ops that pass a tensor on, or describe it, without touching its elements.
void RegisterValueKernels(KernelRegistry& kernels);

// Naming, reading and replacing variables.
void RegisterVariableKernels(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_COMMON_COMMON_KERNELS_H_
