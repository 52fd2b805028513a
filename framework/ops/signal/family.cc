#include "framework/ops/signal/family.h"

namespace runnel {

void DefineSignalFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
