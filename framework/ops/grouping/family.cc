#include "framework/ops/grouping/family.h"

#include "framework/ops/grouping/segment_ops.h"

namespace runnel {

void DefineGroupingFamily(OpRegistry& ops) {
  DefineCountOps(ops);
  DefineOrderOps(ops);
  DefineSegmentOps(ops);
  DefineUniqueOps(ops);
}

}  // namespace runnel
