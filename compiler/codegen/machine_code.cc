#include "compiler/codegen/machine_code.h"

#include "compiler/codegen/cpu_backends.h"
#include "compiler/codegen/llvm_handles.h"
#include "compiler/codegen/program_emitter.h"
#include "compiler/codegen/translate.h"

namespace runnel::codegen {

namespace {

void SetName(LLVMValueRef value, std::string_view name) {
  LLVMSetValueName2(value, name.data(), name.size());
}

}  // namespace

absl::StatusOr<std::string> GenerateRoutine(const schedule::Program& program, int routine,
                                            const Machine& machine,
                                            const schedule::Target& target) {
  return Translate(BackendOf(machine), LLVMObjectFile,
                   [&](LLVMModuleRef module) { EmitRoutine(program, routine, target, module); });
}

absl::StatusOr<std::string> GenerateAssembly(const schedule::Program& program,
                                             const Machine& machine,
                                             const schedule::Target& target) {
  return Translate(BackendOf(machine), LLVMAssemblyFile, [&](LLVMModuleRef module) {
    EmitProgram(program, target, module, /*is_traceable=*/true);
  });
}

absl::StatusOr<std::string> GenerateLibrary(
    const std::map<std::string, const schedule::Program*>& programs, const std::string& data_name,
    std::string_view data, const Machine& machine) {
  return Translate(BackendOf(machine), LLVMObjectFile, [&](LLVMModuleRef module) {
    for (const auto& [name, program] : programs) {
      EmitProgram(*program, machine.TargetFor(1), module, /*is_traceable=*/false);
      SetName(LLVMGetNamedFunction(module, kEntryName), name);
      // Clear the names of the constants, or the next program would find them by name and take them
      // for its own.
      for (LLVMValueRef global = LLVMGetFirstGlobal(module); global != nullptr;
           global = LLVMGetNextGlobal(global))
        SetName(global, "");
    }
    LLVMValueRef bytes =
        LLVMConstStringInContext2(LLVMGetModuleContext(module), data.data(), data.size(), 0);
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(bytes), data_name.c_str());
    LLVMSetInitializer(global, bytes);
    LLVMSetGlobalConstant(global, 1);
    LLVMSetAlignment(global, kBufferAlignment);
  });
}

}  // namespace runnel::codegen
