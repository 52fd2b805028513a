#ifndef RUNNEL_FRAMEWORK_OPS_LINALG_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_LINALG_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineLinalgFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_LINALG_FAMILY_H_
