#ifndef RUNNEL_COMPILER_CODEGEN_TRANSLATE_H_
#define RUNNEL_COMPILER_CODEGEN_TRANSLATE_H_

#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "llvm-c/TargetMachine.h"

namespace runnel::codegen {

// The LLVM target that a module is compiled for.
struct Backend {
  LLVMTargetRef target;
  const char *triple, *cpu, *features;
  const char* more_passes = "";  // Each extra pass is preceded by a comma.
};

// Optimizes the module that `emit` fills, and returns its object file or assembly.
absl::StatusOr<std::string> Translate(const Backend& backend, LLVMCodeGenFileType form,
                                      absl::FunctionRef<void(LLVMModuleRef)> emit);

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_TRANSLATE_H_
