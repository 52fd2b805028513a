#include "kernels/cpu/sparse/family.h"

#include "kernels/cpu/sparse/cross_kernels.h"
#include "kernels/cpu/sparse/dense_kernels.h"
#include "kernels/cpu/sparse/layout_kernels.h"
#include "kernels/cpu/sparse/merge_kernels.h"
#include "kernels/cpu/sparse/reduction_kernels.h"
#include "kernels/cpu/sparse/serialization_kernels.h"
#include "kernels/cpu/sparse/set_kernels.h"
#include "kernels/cpu/sparse/slice_kernels.h"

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
