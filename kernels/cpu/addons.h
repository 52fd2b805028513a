#ifndef RUNNEL_KERNELS_CPU_ADDONS_H_
#define RUNNEL_KERNELS_CPU_ADDONS_H_

namespace runnel {

class KernelRegistry;

// Registers the kernels of the add-on families, or none in a build with --config=minimal.
void RegisterAddonFamilies(KernelRegistry& kernels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_ADDONS_H_
