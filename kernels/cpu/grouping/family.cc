#include "kernels/cpu/grouping/family.h"

namespace runnel {

void RegisterGroupingFamily(KernelRegistry& kernels) {
  RegisterBoundKernels(kernels);
  RegisterCountKernels(kernels);
  RegisterRankKernels(kernels);
  RegisterSegmentKernels(kernels);
  RegisterUniqueKernels(kernels);
}

}  // namespace runnel
