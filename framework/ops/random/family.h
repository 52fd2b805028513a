#ifndef RUNNEL_FRAMEWORK_OPS_RANDOM_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_RANDOM_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineRandomFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_RANDOM_FAMILY_H_
