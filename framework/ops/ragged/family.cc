#include "framework/ops/ragged/family.h"

namespace runnel {

void DefineRaggedFamily(OpRegistry& ops) { DefineRaggedOps(ops); }

}  // namespace runnel
