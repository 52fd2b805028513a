#include "framework/ops/lookup/family.h"

namespace runnel {

void DefineLookupFamily(OpRegistry& ops) { DefineTableOps(ops); }

}  // namespace runnel
