#include "compiler/codegen/machine_code.h"

#include "absl/strings/match.h"
#include "compiler/codegen/llvm_handles.h"
#include "compiler/codegen/program_emitter.h"
#include "framework/errors.h"
#include "llvm-c/Analysis.h"
#include "llvm-c/Target.h"
#include "llvm-c/TargetMachine.h"
#include "llvm-c/Transforms/PassBuilder.h"

namespace runnel::codegen {
namespace {

constexpr char kTriple[] = "x86_64-unknown-linux-gnu";

// Vectors, tiles and unrolling are decided already, so little is left but to tidy up.
constexpr char kPasses[] =
    "function(lower-expect,sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,sroa,loop-"
    "mssa(loop-rotate,licm),"
    "early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,simplifycfg)";

LLVMTargetRef X86() {
  static LLVMTargetRef target = [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    return LLVMGetTargetFromName("x86-64");
  }();
  return target;
}

}  // namespace

const Machine& Machine::Host() {
  static const Machine* const host = (X86(), new Machine{TakeMessage(LLVMGetHostCPUName()),
                                                         TakeMessage(LLVMGetHostCPUFeatures())});
  return *host;
}

schedule::Target Machine::TargetFor(int workers) const {
  if (absl::StrContains(features, "+avx512bw")) return {64, 32, workers};
  return {absl::StrContains(features, "+avx2") ? 32 : 16, 16, workers};
}

absl::StatusOr<std::string> GenerateCode(const schedule::Program& program, const Machine& machine,
                                         const schedule::Target& target, Form form) {
  const Owned<LLVMTargetMachineRef, LLVMDisposeTargetMachine> backend(
      LLVMCreateTargetMachine(X86(), kTriple, machine.cpu.c_str(), machine.features.c_str(),
                              LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall));
  const Owned<LLVMContextRef, LLVMContextDispose> context(LLVMContextCreate());
  const Owned<LLVMModuleRef, LLVMDisposeModule> module(
      LLVMModuleCreateWithNameInContext("runnel", context.get()));
  LLVMSetTarget(module.get(), kTriple);
  LLVMSetModuleDataLayout(module.get(), Owned<LLVMTargetDataRef, LLVMDisposeTargetData>(
                                            LLVMCreateTargetDataLayout(backend.get()))
                                            .get());
  EmitProgram(program, target, module.get());

  // LLVM aborts on a malformed module, and a refusal is better.
  char* message = nullptr;
  const bool is_malformed = LLVMVerifyModule(module.get(), LLVMReturnStatusAction, &message) != 0;
  if (const std::string fault = TakeMessage(message); is_malformed)
    return Internal("the generated code is malformed: %s", fault);
  const Owned<LLVMPassBuilderOptionsRef, LLVMDisposePassBuilderOptions> options(
      LLVMCreatePassBuilderOptions());
  RETURN_IF_ERROR(TakeStatus(LLVMRunPasses(module.get(), kPasses, backend.get(), options.get())));
  LLVMMemoryBufferRef output = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(
          backend.get(), module.get(), form == Form::kAssembly ? LLVMAssemblyFile : LLVMObjectFile,
          &message, &output) != 0)
    return Internal("cannot generate code: %s", TakeMessage(message));
  const Owned<LLVMMemoryBufferRef, LLVMDisposeMemoryBuffer> owner(output);
  return std::string(LLVMGetBufferStart(output), LLVMGetBufferSize(output));
}

}  // namespace runnel::codegen
