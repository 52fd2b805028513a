#include "kernels/cpu/lookup/family.h"

namespace runnel {

void RegisterLookupFamily(KernelRegistry& kernels) { RegisterTableKernels(kernels); }

}  // namespace runnel
