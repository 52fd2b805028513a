#include "framework/ops/ragged/family.h"

#include "framework/ops/ragged/ragged_ops.h"

namespace runnel {

void DefineRaggedFamily(OpRegistry& ops) { DefineRaggedOps(ops); }

}  // namespace runnel
