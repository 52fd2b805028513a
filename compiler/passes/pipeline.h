#ifndef RUNNEL_COMPILER_PASSES_PIPELINE_H_
#define RUNNEL_COMPILER_PASSES_PIPELINE_H_

#include "absl/status/status.h"
#include "compiler/ir/ir.h"

namespace runnel::ir {

// Runs the passes on the IR, none of which depends on the target. Each pass returns whether it
// changed the module. An error names a pass that left the module invalid.
absl::Status Optimize(Module& module);

}  // namespace runnel::ir

#endif  // RUNNEL_COMPILER_PASSES_PIPELINE_H_
