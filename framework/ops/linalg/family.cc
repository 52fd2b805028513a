#include "framework/ops/linalg/family.h"

namespace runnel {

void DefineLinalgFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
