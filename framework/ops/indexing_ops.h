#ifndef RUNNEL_FRAMEWORK_OPS_INDEXING_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_INDEXING_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that select or place elements by the values of another tensor, gather and scatter apart.
// OneHot's plan is an AxisPlan over its output, and ReverseSequence's a ReverseSequencePlan.
void DefineIndexingOps(OpRegistry& ops);

struct ReverseSequencePlan {
  int batch_axis, sequence_axis;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_INDEXING_OPS_H_
