#include "kernels/cpu/image/family.h"

namespace runnel {

void RegisterImageFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
