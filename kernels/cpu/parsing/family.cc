#include "kernels/cpu/parsing/family.h"

namespace runnel {

void RegisterParsingFamily(KernelRegistry& kernels) {
  RegisterBytesKernels(kernels);
  RegisterCsvKernel(kernels);
  RegisterExampleKernel(kernels);
}

}  // namespace runnel
