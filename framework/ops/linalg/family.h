#ifndef RUNNEL_FRAMEWORK_OPS_LINALG_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_LINALG_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineLinalgFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// Ops on one matrix: its factors, determinant, inverse and other functions.
void DefineDecompositionOps(OpRegistry& ops);

// Ops on a matrix and right-hand sides.
void DefineLinearSystemOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_LINALG_FAMILY_H_
