#ifndef RUNNEL_COMPILER_CODEGEN_GRID_EMITTER_H_
#define RUNNEL_COMPILER_CODEGEN_GRID_EMITTER_H_

#include "compiler/codegen/grid_dialect.h"

namespace runnel::codegen {

// Emits what each thread does, as the rest of `f`, which returns nothing.
void EmitGrid(const schedule::GridProgram& grid, GridDialect& dialect, Function& f);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_GRID_EMITTER_H_
