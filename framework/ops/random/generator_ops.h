#ifndef RUNNEL_FRAMEWORK_OPS_RANDOM_GENERATOR_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_RANDOM_GENERATOR_OPS_H_

#include "framework/op_def.h"

namespace runnel {

// Ops that make or advance a generator's state, and draw no samples.
void DefineGeneratorStateOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_RANDOM_GENERATOR_OPS_H_
