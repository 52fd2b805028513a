#include "framework/ops/random/family.h"

namespace runnel {

void DefineRandomFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
