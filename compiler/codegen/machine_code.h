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

enum class Form : uint8_t { kObjectFile, kAssembly };

absl::StatusOr<std::string> GenerateCode(const schedule::Program& program, const Machine& machine,
                                         const schedule::Target& target, Form form);

// One object file that defines each program, for one thread, and `data` under these names.
absl::StatusOr<std::string> GenerateLibrary(
    const std::map<std::string, const schedule::Program*>& programs, const std::string& data_name,
    std::string_view data, const Machine& machine);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_MACHINE_CODE_H_
