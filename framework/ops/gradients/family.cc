#include "framework/ops/gradients/family.h"

namespace runnel {

void DefineGradientsFamily(OpRegistry& ops) {
  DefineElementwiseGradients(ops);
  DefineLayerGradients(ops);
  DefineLossOps(ops);
  DefineQuantizationGradients(ops);
  DefineShapeGradients(ops);
}

}  // namespace runnel
