#include "framework/ops/ragged/family.h"

namespace runnel {

void DefineRaggedFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
