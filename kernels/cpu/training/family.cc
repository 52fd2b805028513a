#include "kernels/cpu/training/family.h"

namespace runnel {

void RegisterTrainingFamily(KernelRegistry& /*kernels*/) {}

}  // namespace runnel
