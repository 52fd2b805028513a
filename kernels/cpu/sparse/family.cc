#include "kernels/cpu/sparse/family.h"

namespace runnel {

void RegisterSparseFamily(KernelRegistry& kernels) {
  RegisterCrossKernels(kernels);
  RegisterSparseDenseKernels(kernels);
  RegisterSparseLayoutKernels(kernels);
  RegisterSparseMergeKernels(kernels);
  RegisterSparseReductionKernels(kernels);
  RegisterSparseSerializationKernels(kernels);
  RegisterSetKernels(kernels);
  RegisterSparseSliceKernels(kernels);
}

}  // namespace runnel
