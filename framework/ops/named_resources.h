#ifndef RUNNEL_FRAMEWORK_OPS_NAMED_RESOURCES_H_
#define RUNNEL_FRAMEWORK_OPS_NAMED_RESOURCES_H_

#include "framework/graph/op_def.h"

namespace runnel {

// NameResource is the composition of an op that returns the handle of a table, a queue or the like.
// A resource without a shared name is known by its node's name, which later passes may change, so
// this composition records that name as the shared name.
void NameResource(Composer& c);

// Defines the predecessor of `modern`, an op on handles whose name ends in V2. The older op takes
// references to strings in place of handles, and legalization turns it into `modern`.
OpDef& DefineReferenceForm(OpRegistry& ops, const OpDef& modern);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_NAMED_RESOURCES_H_
