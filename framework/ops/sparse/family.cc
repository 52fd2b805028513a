#include "framework/ops/sparse/family.h"

#include "framework/ops/sparse/arithmetic_ops.h"
#include "framework/ops/sparse/cross_ops.h"

namespace runnel {

void DefineSparseFamily(OpRegistry& ops) {
  DefineSparseArithmeticOps(ops);
  DefineCrossOps(ops);
  DefineSparseLayoutOps(ops);
  DefineSparseSerializationOps(ops);
  DefineSetOps(ops);
}

}  // namespace runnel
