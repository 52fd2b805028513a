#include "kernels/cpu/addons.h"
#include "kernels/cpu/data/family.h"
#include "kernels/cpu/text/family.h"

namespace runnel {

void RegisterAddonFamilies(KernelRegistry& kernels) {
  // Each family has one call here.
  RegisterDataFamily(kernels);
  RegisterTextFamily(kernels);
}

}  // namespace runnel
