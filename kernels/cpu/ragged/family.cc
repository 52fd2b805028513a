#include "kernels/cpu/ragged/family.h"

namespace runnel {

void RegisterRaggedFamily(KernelRegistry& kernels) {
  RegisterRaggedConversionKernels(kernels);
  RegisterRaggedGatherKernels(kernels);
  RegisterRaggedVariantKernels(kernels);
}

}  // namespace runnel
