#ifndef RUNNEL_FRAMEWORK_OPS_GROUPING_FAMILY_H_
#define RUNNEL_FRAMEWORK_OPS_GROUPING_FAMILY_H_

namespace runnel {

class OpRegistry;

void DefineGroupingFamily(OpRegistry& ops);

// The functions below are the parts that the one above is made of.

// Ops that count how often each value occurs: bincounts and histograms.
void DefineCountOps(OpRegistry& ops);

// Ops that place elements among others by size: searches, buckets and ranks.
void DefineOrderOps(OpRegistry& ops);

// Unique in its four forms, and ListDiff. Unique's plan is its axis, as an int.
void DefineUniqueOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GROUPING_FAMILY_H_
