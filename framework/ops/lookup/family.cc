#include "framework/ops/lookup/family.h"

#include "framework/ops/lookup/table_ops.h"

namespace runnel {

void DefineLookupFamily(OpRegistry& ops) { DefineTableOps(ops); }

}  // namespace runnel
