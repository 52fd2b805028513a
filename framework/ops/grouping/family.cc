#include "framework/ops/grouping/family.h"

namespace runnel {

void DefineGroupingFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
