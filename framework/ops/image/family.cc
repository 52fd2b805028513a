#include "framework/ops/image/family.h"

namespace runnel {

void DefineImageFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
