#include "framework/ops/image/family.h"

namespace runnel {

void DefineImageFamily(OpRegistry& ops) {
  DefineImageCodecOps(ops);
  DefineColorOps(ops);
  DefineFractionalPoolOps(ops);
  DefineNeighborhoodOps(ops);
  DefinePoolOps(ops);
  DefineResizeOps(ops);
  DefineSuppressionOps(ops);
  DefineWarpOps(ops);
}

}  // namespace runnel
