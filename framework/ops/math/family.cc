#include "framework/ops/math/family.h"

namespace runnel {

void DefineMathFamily(OpRegistry& ops) {
  DefineComplexOps(ops);
  DefineFunctionOps(ops);
  DefineQuantizationOps(ops);
  DefineVectorOps(ops);
}

}  // namespace runnel
