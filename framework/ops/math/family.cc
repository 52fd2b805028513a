#include "framework/ops/math/family.h"

namespace runnel {

void DefineMathFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
