#ifndef RUNNEL_COMPILER_CODEGEN_GRID_NEST_EMITTER_H_
#define RUNNEL_COMPILER_CODEGEN_GRID_NEST_EMITTER_H_

#include <span>
#include <vector>

#include "compiler/codegen/grid_dialect.h"
#include "compiler/codegen/memory.h"

namespace runnel::codegen {

// Loads the weights that a thread keeps for a nest whose team has resident columns.
std::vector<Code> LoadResidentWeights(const schedule::Statement& statement,
                                      const schedule::GridKernel& kernel, GridDialect& dialect,
                                      Memory& memory);

// Emits one thread's share of a nest. `weights` are those above, if it keeps any.
void EmitGridNest(const schedule::Statement& statement, std::span<const Code> weights,
                  const schedule::GridKernel& kernel, GridDialect& dialect, Memory& memory);

// Emits one thread's share of a row group's task, which is one of so many equal parts of the
// points.
void EmitPartOfGridNest(const schedule::Statement& statement, Code part, const ir::Dim& parts,
                        const schedule::GridKernel& kernel, GridDialect& dialect, Memory& memory);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_GRID_NEST_EMITTER_H_
