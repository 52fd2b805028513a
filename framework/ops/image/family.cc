#include "framework/ops/image/family.h"

#include "framework/ops/image/codec_ops.h"
#include "framework/ops/image/color_ops.h"
#include "framework/ops/image/fractional_pool_ops.h"
#include "framework/ops/image/neighborhood_ops.h"
#include "framework/ops/image/pool_ops.h"
#include "framework/ops/image/resize_ops.h"
#include "framework/ops/image/suppression_ops.h"
#include "framework/ops/image/warp_ops.h"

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
