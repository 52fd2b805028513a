#include "api/engine/kernel_loader.h"
#include "compiler/simulator/simulated_grid.h"

namespace runnel {

jit::KernelLoader GpuKernelLoader() { return codegen::LoadSimulatedKernel; }

}  // namespace runnel
