#include "kernels/cpu/math/family.h"

namespace runnel {

void RegisterMathFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
