#include "framework/ops/gradients/family.h"

namespace runnel {

void DefineGradientsFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
