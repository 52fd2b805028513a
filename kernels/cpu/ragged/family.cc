#include "kernels/cpu/ragged/family.h"

namespace runnel {

void RegisterRaggedFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
