#include "framework/ops/array/family.h"

#include "framework/ops/array/alias_ops.h"
#include "framework/ops/array/diagonal_ops.h"
#include "framework/ops/array/logging_ops.h"
#include "framework/ops/array/permutation_ops.h"

namespace runnel {

void DefineArrayFamily(OpRegistry& ops) {
  DefineAliasOps(ops);
  DefineDiagonalOps(ops);
  DefineLoggingOps(ops);
  DefinePermutationOps(ops);
}

}  // namespace runnel
