#include "kernels/cpu/addons.h"
#include "kernels/cpu/text/family.h"

namespace runnel {

void RegisterAddonFamilies(KernelRegistry& kernels) {
  // Each family has one call here.
  RegisterTextFamily(kernels);
}

}  // namespace runnel
