#ifndef RUNNEL_COMPILER_CODEGEN_PROGRAM_KEY_H_
#define RUNNEL_COMPILER_CODEGEN_PROGRAM_KEY_H_

#include <string>

#include "compiler/codegen/machine_code.h"
#include "compiler/schedule/program.h"

namespace runnel::codegen {

// Returns the program's key in the code cache. The key spells out all that the machine code depends
// on, so equal keys mean equal code. Large constants are left out, since the code finds them
// through its table of buffers.
std::string KeyOf(const schedule::Program& program, const Machine& machine, int workers);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_PROGRAM_KEY_H_
