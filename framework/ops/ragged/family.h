#ifndef RUNNEL_FRAMEWORK_OPS_RAGGED_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_RAGGED_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineRaggedFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_RAGGED_FAMILY_H_
