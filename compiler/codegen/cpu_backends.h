#ifndef RUNNEL_COMPILER_CODEGEN_CPU_BACKENDS_H_
#define RUNNEL_COMPILER_CODEGEN_CPU_BACKENDS_H_

#include "compiler/codegen/machine.h"
#include "compiler/codegen/translate.h"

namespace runnel::codegen {

// Returns LLVM's back end for the machine, which is initialized on first use. The result points
// into `machine`.
Backend BackendOf(const Machine& machine);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_CPU_BACKENDS_H_
