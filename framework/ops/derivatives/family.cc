#include "framework/ops/derivatives/family.h"

#include <string>

namespace runnel {

void SetGradient(OpRegistry& ops, std::initializer_list<std::string_view> names,
                 GradientFunction gradient) {
  // The const_cast is safe: the caller owns a mutable registry, and only its lookup method is
  // const.
  for (const std::string_view name : names)
    const_cast<OpDef&>(ops.ops().at(std::string(name))).Gradient(gradient);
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
