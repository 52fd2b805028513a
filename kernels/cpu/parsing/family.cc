#include "kernels/cpu/parsing/family.h"

#include "kernels/cpu/parsing/bytes_kernels.h"
#include "kernels/cpu/parsing/csv_kernel.h"
#include "kernels/cpu/parsing/example_kernel.h"

namespace runnel {

void RegisterParsingFamily(KernelRegistry& kernels) {
  RegisterBytesKernels(kernels);
  RegisterCsvKernel(kernels);
  RegisterExampleKernel(kernels);
}

}  // namespace runnel
