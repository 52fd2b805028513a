#include "framework/ops/addons.h"

namespace runnel {

void DefineAddonFamilies(OpRegistry& /*ops*/) {}

}  // namespace runnel
