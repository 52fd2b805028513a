#include "kernels/cpu/signal/family.h"

namespace runnel {

void RegisterSignalFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
