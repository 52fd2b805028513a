#ifndef RUNNEL_COMPILER_CODEGEN_MATMUL_EMITTER_H_
#define RUNNEL_COMPILER_CODEGEN_MATMUL_EMITTER_H_

#include "compiler/codegen/element_emitter.h"
#include "compiler/codegen/memory.h"
#include "compiler/schedule/program.h"
#include "compiler/schedule/target.h"

namespace runnel::codegen {

// Emits the last two axes of a nest with a matmul, from a point that has fixed the others.
void EmitMatMul(const schedule::Nest& nest, const ElementEmitter& point, Range rows, Range columns,
                Memory& memory, const schedule::Target& target);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_MATMUL_EMITTER_H_
