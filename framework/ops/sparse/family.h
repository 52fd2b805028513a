#ifndef RUNNEL_FRAMEWORK_OPS_SPARSE_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_SPARSE_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineSparseFamily(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_SPARSE_FAMILY_H_
