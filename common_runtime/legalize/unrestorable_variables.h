#ifndef RUNNEL_COMMON_RUNTIME_LEGALIZE_UNRESTORABLE_VARIABLES_H_
#define RUNNEL_COMMON_RUNTIME_LEGALIZE_UNRESTORABLE_VARIABLES_H_

#include "framework/graph/graph.h"
#include "framework/graph/op_def.h"

namespace runnel {

// One op restores all of a model's variables, so one of a dtype that Runnel lacks would keep the
// whole model from loading. This drops the assignment to each such variable, which is then an error
// only for a run that uses it. The region must be pruned, and its nodes checked.
void SkipUnrestorableVariables(Region& region, const OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_COMMON_RUNTIME_LEGALIZE_UNRESTORABLE_VARIABLES_H_
