#ifndef RUNNEL_COMPILER_CODEGEN_MACHINE_CODE_H_
#define RUNNEL_COMPILER_CODEGEN_MACHINE_CODE_H_

#include <string>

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

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_MACHINE_CODE_H_
