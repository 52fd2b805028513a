#include "kernels/cpu/strings/family.h"

namespace runnel {

void RegisterStringsFamily(KernelRegistry& kernels) {
  RegisterFormatKernels(kernels);
  RegisterEditKernels(kernels);
  RegisterHashKernels(kernels);
  RegisterJoinKernels(kernels);
  RegisterRegexKernels(kernels);
  RegisterSplitKernels(kernels);
  RegisterUnicodeKernels(kernels);
}

}  // namespace runnel
