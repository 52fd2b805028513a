#include "kernels/cpu/random/family.h"

namespace runnel {

void RegisterRandomFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
