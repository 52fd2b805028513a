#ifndef RUNNEL_FRAMEWORK_OPS_PARSING_LEGACY_EXAMPLE_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_PARSING_LEGACY_EXAMPLE_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// The older ways to parse examples, each composed of a V2 op.
void DefineLegacyExampleOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_PARSING_LEGACY_EXAMPLE_OPS_H_
