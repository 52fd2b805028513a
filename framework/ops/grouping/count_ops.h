#ifndef RUNNEL_FRAMEWORK_OPS_GROUPING_COUNT_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_GROUPING_COUNT_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that count how often each value occurs: bincounts and histograms.
void DefineCountOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_GROUPING_COUNT_OPS_H_
