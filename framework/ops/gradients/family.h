#ifndef RUNNEL_FRAMEWORK_OPS_GRADIENTS_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_GRADIENTS_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineGradientsFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GRADIENTS_FAMILY_H_
