#ifndef RUNNEL_COMPILER_CODEGEN_MACHINE_CODE_H_
#define RUNNEL_COMPILER_CODEGEN_MACHINE_CODE_H_

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "compiler/codegen/machine.h"
#include "compiler/schedule/program.h"
#include "compiler/schedule/target.h"

namespace runnel::codegen {

// Compiles one of the program's routines to an object file.
absl::StatusOr<std::string> GenerateRoutine(const schedule::Program& program, int routine,
                                            const Machine& machine, const schedule::Target& target);
// Returns the assembly listing of all the routines.
absl::StatusOr<std::string> GenerateAssembly(const schedule::Program& program,
                                             const Machine& machine,
                                             const schedule::Target& target);

// Compiles programs for one thread into a single object file, which defines each program under its
// key, and `data` under `data_name`.
absl::StatusOr<std::string> GenerateLibrary(
    const std::map<std::string, const schedule::Program*>& programs, const std::string& data_name,
    std::string_view data, const Machine& machine);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_MACHINE_CODE_H_
