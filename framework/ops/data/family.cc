#include "framework/ops/data/family.h"

namespace runnel {

void DefineDataFamily(OpRegistry& ops) {
  DefineDatasetOps(ops);
  DefineIteratorOps(ops);
  DefineQueueOps(ops);
  DefineSummaryOps(ops);
}

}  // namespace runnel
