#include "compiler/codegen/machine_code.h"

#include "absl/strings/match.h"
#include "compiler/codegen/llvm_handles.h"
#include "compiler/codegen/program_emitter.h"
#include "compiler/codegen/translate.h"

namespace runnel::codegen {

const Machine& Machine::Host() {
  static const Machine* const host =
      new Machine{TakeMessage(LLVMGetHostCPUName()), TakeMessage(LLVMGetHostCPUFeatures())};
  return *host;
}

schedule::Target Machine::TargetFor(int workers) const {
  if (absl::StrContains(features, "+avx512bw")) return {64, 32, workers};
  return {absl::StrContains(features, "+avx2") ? 32 : 16, 16, workers};
}

absl::StatusOr<std::string> GenerateCode(const schedule::Program& program, const Machine& machine,
                                         const schedule::Target& target, Form form) {
  return Translate({X86(), kX86Triple, machine.cpu.c_str(), machine.features.c_str()},
                   form == Form::kAssembly ? LLVMAssemblyFile : LLVMObjectFile,
                   [&](LLVMModuleRef module) { EmitProgram(program, target, module); });
}

}  // namespace runnel::codegen
