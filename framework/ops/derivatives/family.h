#ifndef RUNNEL_FRAMEWORK_OPS_DERIVATIVES_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_DERIVATIVES_FAMILY_H_

#include <initializer_list>
#include <string_view>

#include "framework/graph/op_def.h"

namespace runnel {

// Completes the definitions of the core ops with their gradients, so it must follow them. The
// formulas are kept apart from those definitions so that kernels do not depend on them.
void DefineDerivatives(OpRegistry& ops);

// Gives `gradient` to each of the ops, which must be defined.
void SetGradient(OpRegistry& ops, std::initializer_list<std::string_view> names,
                 GradientFunction gradient);

void DefineArrayDerivatives(OpRegistry& ops);
void DefineContractionDerivatives(OpRegistry& ops);
void DefineElementwiseDerivatives(OpRegistry& ops);
void DefineLayerDerivatives(OpRegistry& ops);
void DefineListDerivatives(OpRegistry& ops);
void DefineReductionDerivatives(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_DERIVATIVES_FAMILY_H_
