#include "kernels/cpu/addons.h"

namespace runnel {

void RegisterAddonFamilies(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
