#ifndef RUNNEL_FRAMEWORK_OPS_ARRAY_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_ARRAY_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineArrayFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_ARRAY_FAMILY_H_
