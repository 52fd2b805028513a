#include "kernels/cpu/linalg/family.h"

namespace runnel {

void RegisterLinalgFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
