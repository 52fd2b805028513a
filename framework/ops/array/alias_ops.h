#ifndef RUNNEL_FRAMEWORK_OPS_ARRAY_ALIAS_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_ARRAY_ALIAS_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Older or narrower forms of other array ops, which they are composed of.
void DefineAliasOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_ARRAY_ALIAS_OPS_H_
