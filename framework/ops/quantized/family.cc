#include "framework/ops/quantized/family.h"

namespace runnel {

void DefineQuantizedFamily(OpRegistry& ops) {
  DefineRangedOps(ops);
  DefineUniformOps(ops);
}

}  // namespace runnel
