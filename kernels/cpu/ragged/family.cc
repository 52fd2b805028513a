#include "kernels/cpu/ragged/family.h"

#include "kernels/cpu/ragged/conversion_kernels.h"
#include "kernels/cpu/ragged/gather_kernels.h"
#include "kernels/cpu/ragged/variant_kernels.h"

namespace runnel {

void RegisterRaggedFamily(KernelRegistry& kernels) {
  RegisterRaggedConversionKernels(kernels);
  RegisterRaggedGatherKernels(kernels);
  RegisterRaggedVariantKernels(kernels);
}

}  // namespace runnel
