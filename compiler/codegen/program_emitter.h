#ifndef RUNNEL_COMPILER_CODEGEN_PROGRAM_EMITTER_H_
#define RUNNEL_COMPILER_CODEGEN_PROGRAM_EMITTER_H_

#include "compiler/schedule/program.h"
#include "compiler/schedule/target.h"
#include "llvm-c/Core.h"

namespace runnel::codegen {

inline constexpr char kEntryName[] = "runnel_entry";

// Adds a RunnelEntry of that name to `module`, with its routines and tasks. Unless
// `is_traceable`, the code never reads the call's members for tracing.
void EmitProgram(const schedule::Program& program, const schedule::Target& target,
                 LLVMModuleRef module, bool is_traceable);
// Adds one routine with its tasks, and leaves those that it calls to the linker. Routine 0 is the
// entry.
void EmitRoutine(const schedule::Program& program, int routine, const schedule::Target& target,
                 LLVMModuleRef module);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_PROGRAM_EMITTER_H_
