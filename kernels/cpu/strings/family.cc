#include "kernels/cpu/strings/family.h"

namespace runnel {

void RegisterStringsFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
