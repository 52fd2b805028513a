#include "kernels/cpu/parsing/family.h"

namespace runnel {

void RegisterParsingFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
