#include "kernels/cpu/addons.h"

namespace runnel {

void RegisterAddonFamilies([[maybe_unused]] KernelRegistry& kernels) {
  // Each family has one call here.
}

}  // namespace runnel
