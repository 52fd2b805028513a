#ifndef RUNNEL_COMPILER_CODEGEN_MACHINE_CODE_H_
#define RUNNEL_COMPILER_CODEGEN_MACHINE_CODE_H_

#include <map>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "compiler/schedule/program.h"
#include "compiler/schedule/target.h"

namespace runnel::codegen {

// A processor, as LLVM names it.
struct Machine {
  static const Machine& Host();

  schedule::Target TargetFor(int workers) const;

  std::string cpu;
  std::string features;  // "+avx2,+fma".
};

// The object file of one of the program's routines.
absl::StatusOr<std::string> GenerateRoutine(const schedule::Program& program, int routine,
                                            const Machine& machine, const schedule::Target& target);
// A listing of all the routines.
absl::StatusOr<std::string> GenerateAssembly(const schedule::Program& program,
                                             const Machine& machine,
                                             const schedule::Target& target);

// One object file that defines each program, for one thread, and `data` under these names.
absl::StatusOr<std::string> GenerateLibrary(
    const std::map<std::string, const schedule::Program*>& programs, const std::string& data_name,
    std::string_view data, const Machine& machine);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_MACHINE_CODE_H_
