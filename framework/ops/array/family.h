#ifndef RUNNEL_FRAMEWORK_OPS_ARRAY_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_ARRAY_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineArrayFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// Older or narrower forms of other array ops, which they are composed of.
void DefineAliasOps(OpRegistry& ops);

// Ops that make, read or replace diagonals. Each has a layered CopyPlan.
void DefineDiagonalOps(OpRegistry& ops);

// Print, PrintV2 and Timestamp.
void DefineLoggingOps(OpRegistry& ops);

// Ops that reorder elements, or compute with positions. Roll, Reverse and DataFormatVecPermute have
// a CopyPlan. The plan of DataFormatDimMap is the Ints that say where each axis goes.
void DefinePermutationOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_ARRAY_FAMILY_H_
