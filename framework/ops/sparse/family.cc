#include "framework/ops/sparse/family.h"

namespace runnel {

void DefineSparseFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
