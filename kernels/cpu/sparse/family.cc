#include "kernels/cpu/sparse/family.h"

namespace runnel {

void RegisterSparseFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
