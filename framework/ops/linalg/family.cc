#include "framework/ops/linalg/family.h"

namespace runnel {

void DefineLinalgFamily(OpRegistry& ops) {
  DefineDecompositionOps(ops);
  DefineLinearSystemOps(ops);
}

}  // namespace runnel
