#ifndef RUNNEL_FRAMEWORK_OPS_RAGGED_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_RAGGED_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineRaggedFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// Ops on ragged tensors, which are flat values and a partition into rows for each ragged axis.
void DefineRaggedOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_RAGGED_FAMILY_H_
