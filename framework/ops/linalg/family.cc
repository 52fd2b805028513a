#include "framework/ops/linalg/family.h"

#include "framework/ops/linalg/decomposition_ops.h"
#include "framework/ops/linalg/system_ops.h"

namespace runnel {

void DefineLinalgFamily(OpRegistry& ops) {
  DefineDecompositionOps(ops);
  DefineLinearSystemOps(ops);
}

}  // namespace runnel
