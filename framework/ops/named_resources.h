#ifndef RUNNEL_FRAMEWORK_OPS_NAMED_RESOURCES_H_
#define RUNNEL_FRAMEWORK_OPS_NAMED_RESOURCES_H_

#include "framework/op_def.h"

namespace runnel {

// The composition of an op that gives the handle of a table, a queue or the like. A resource
// without a shared name goes by its node's, which later passes may change, so this gives it one.
void NameResource(Composer& c);

// Defines the op that an op on handles, whose name ends in V2, has replaced. It has references to
// strings in their place, and legalization turns it into `modern`.
OpDef& DefineReferenceForm(OpRegistry& ops, const OpDef& modern);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_NAMED_RESOURCES_H_
