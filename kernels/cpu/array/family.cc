#include "kernels/cpu/array/family.h"

namespace runnel {

void RegisterArrayFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
