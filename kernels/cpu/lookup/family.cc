#include "kernels/cpu/lookup/family.h"

#include "kernels/cpu/lookup/table_kernels.h"

namespace runnel {

void RegisterLookupFamily(KernelRegistry& kernels) { RegisterTableKernels(kernels); }

}  // namespace runnel
