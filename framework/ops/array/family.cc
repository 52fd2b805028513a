#include "framework/ops/array/family.h"

namespace runnel {

void DefineArrayFamily(OpRegistry& ops) {
  DefineAliasOps(ops);
  DefineDiagonalOps(ops);
  DefineLoggingOps(ops);
  DefinePermutationOps(ops);
}

}  // namespace runnel
