#include "framework/ops/array/family.h"

namespace runnel {

void DefineArrayFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
