#ifndef RUNNEL_FRAMEWORK_OPS_MATH_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_MATH_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineMathFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_MATH_FAMILY_H_
