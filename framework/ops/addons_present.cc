#include "framework/ops/addons.h"
#include "framework/ops/data/family.h"
#include "framework/ops/forests/family.h"
#include "framework/ops/quantized/family.h"
#include "framework/ops/retrieval/family.h"
#include "framework/ops/text/family.h"

namespace runnel {

void DefineAddonFamilies(OpRegistry& ops) {
  // Each family has one call here.
  DefineDataFamily(ops);
  DefineForestsFamily(ops);
  DefineQuantizedFamily(ops);
  DefineRetrievalFamily(ops);
  DefineTextFamily(ops);
}

}  // namespace runnel
