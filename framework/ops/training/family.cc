#include "framework/ops/training/family.h"

namespace runnel {

void DefineTrainingFamily(OpRegistry& /*ops*/) {}

}  // namespace runnel
