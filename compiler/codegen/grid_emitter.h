#ifndef RUNNEL_COMPILER_CODEGEN_GRID_EMITTER_H_
#define RUNNEL_COMPILER_CODEGEN_GRID_EMITTER_H_

#include "compiler/codegen/grid_dialect.h"

namespace runnel::codegen {

// Emits the work of one thread of the kernel statement, and leaves `f` after it.
void EmitKernel(const schedule::Statement& kernel, const schedule::GridProgram& grid,
                GridDialect& dialect, Function& f);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_GRID_EMITTER_H_
