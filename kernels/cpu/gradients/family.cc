#include "kernels/cpu/gradients/family.h"

namespace runnel {

void RegisterGradientsFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
