#ifndef RUNNEL_FRAMEWORK_OPS_ARRAY_PERMUTATION_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_ARRAY_PERMUTATION_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that reorder elements, or compute with positions. Roll, Reverse and DataFormatVecPermute have
// a CopyPlan. The plan of DataFormatDimMap is the Ints that say where each axis goes.
void DefinePermutationOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_ARRAY_PERMUTATION_OPS_H_
