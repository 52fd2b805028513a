#include "kernels/cpu/grouping/family.h"

#include "kernels/cpu/grouping/bound_kernels.h"
#include "kernels/cpu/grouping/count_kernels.h"
#include "kernels/cpu/grouping/rank_kernels.h"
#include "kernels/cpu/grouping/segment_kernels.h"
#include "kernels/cpu/grouping/unique_kernels.h"

namespace runnel {

void RegisterGroupingFamily(KernelRegistry& kernels) {
  RegisterBoundKernels(kernels);
  RegisterCountKernels(kernels);
  RegisterRankKernels(kernels);
  RegisterSegmentKernels(kernels);
  RegisterUniqueKernels(kernels);
}

}  // namespace runnel
