#include "kernels/cpu/grouping/family.h"

namespace runnel {

void RegisterGroupingFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
