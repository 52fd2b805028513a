#include "framework/ops/parsing/family.h"

namespace runnel {

void DefineParsingFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
