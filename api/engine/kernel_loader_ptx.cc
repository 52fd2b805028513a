#include "api/engine/kernel_loader.h"

namespace runnel {

jit::KernelLoader GpuKernelLoader() { return nullptr; }

}  // namespace runnel
