#include "compiler/codegen/translate.h"

#include "compiler/codegen/llvm_handles.h"
#include "framework/base/errors.h"
#include "llvm-c/Analysis.h"
#include "llvm-c/Core.h"
#include "llvm-c/Target.h"
#include "llvm-c/Transforms/PassBuilder.h"

namespace runnel::codegen {
namespace {

// Vectors, tiles and unrolling are decided already, so little is left but to tidy up.
constexpr char kPasses[] =
    "function(lower-expect,sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,sroa,"
    "loop-mssa(loop-rotate,licm),early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,"
    "simplifycfg)";

}  // namespace

absl::StatusOr<std::string> Translate(const Backend& backend, LLVMCodeGenFileType form,
                                      absl::FunctionRef<void(LLVMModuleRef)> emit) {
  const Owned<LLVMTargetMachineRef, LLVMDisposeTargetMachine> machine(
      LLVMCreateTargetMachine(backend.target, backend.triple, backend.cpu, backend.features,
                              LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall));
  const Owned<LLVMContextRef, LLVMContextDispose> context(LLVMContextCreate());
  const Owned<LLVMModuleRef, LLVMDisposeModule> module(
      LLVMModuleCreateWithNameInContext("runnel", context.get()));
  LLVMSetTarget(module.get(), backend.triple);
  LLVMSetModuleDataLayout(module.get(), Owned<LLVMTargetDataRef, LLVMDisposeTargetData>(
                                            LLVMCreateTargetDataLayout(machine.get()))
                                            .get());
  emit(module.get());

  // LLVM aborts on a malformed module, and a refusal is better.
  char* message = nullptr;
  const bool is_malformed = LLVMVerifyModule(module.get(), LLVMReturnStatusAction, &message) != 0;
  if (const std::string fault = TakeMessage(message); is_malformed)
    return Internal("the generated code is malformed: %s", fault);
  const Owned<LLVMPassBuilderOptionsRef, LLVMDisposePassBuilderOptions> options(
      LLVMCreatePassBuilderOptions());
  const std::string passes = std::string(kPasses) + backend.more_passes;
  RETURN_IF_ERROR(
      TakeStatus(LLVMRunPasses(module.get(), passes.c_str(), machine.get(), options.get())));

  LLVMMemoryBufferRef output = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine.get(), module.get(), form, &message, &output) !=
      0)
    return Internal("cannot generate code: %s", TakeMessage(message));
  const Owned<LLVMMemoryBufferRef, LLVMDisposeMemoryBuffer> owner(output);
  return std::string(LLVMGetBufferStart(output), LLVMGetBufferSize(output));
}

}  // namespace runnel::codegen
