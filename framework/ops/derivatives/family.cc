#include "framework/ops/derivatives/family.h"

namespace runnel {

void SetGradient(OpRegistry& ops, std::initializer_list<std::string_view> names,
                 GradientFunction gradient) {
  for (const std::string_view name : names) ops.Amend(name).Gradient(gradient);
}

void DefineDerivatives(OpRegistry& ops) {
  DefineArrayDerivatives(ops);
  DefineContractionDerivatives(ops);
  DefineElementwiseDerivatives(ops);
  DefineLayerDerivatives(ops);
  DefineListDerivatives(ops);
  DefineReductionDerivatives(ops);
}

}  // namespace runnel
