#include "framework/ops/gradients/family.h"

#include "framework/ops/gradients/elementwise_gradients.h"
#include "framework/ops/gradients/layer_gradients.h"
#include "framework/ops/gradients/loss_ops.h"
#include "framework/ops/gradients/quantization_gradients.h"
#include "framework/ops/gradients/shape_gradients.h"

namespace runnel {

void DefineGradientsFamily(OpRegistry& ops) {
  DefineElementwiseGradients(ops);
  DefineLayerGradients(ops);
  DefineLossOps(ops);
  DefineQuantizationGradients(ops);
  DefineShapeGradients(ops);
}

}  // namespace runnel
