#include "framework/ops/addons.h"

namespace runnel {

void DefineAddonFamilies([[maybe_unused]] OpRegistry& ops) {
  // Each family has one call here.
}

}  // namespace runnel
