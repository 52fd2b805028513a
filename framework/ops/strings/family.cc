#include "framework/ops/strings/family.h"

namespace runnel {

void DefineStringsFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
