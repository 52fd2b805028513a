#include "compiler/codegen/loader.h"

#include <math.h>

#include <cstdint>
#include <cstring>
#include <vector>

#include "compiler/codegen/llvm_handles.h"
#include "compiler/codegen/program_emitter.h"
#include "framework/errors.h"
#include "llvm-c/LLJIT.h"
#include "llvm-c/Orc.h"

namespace runnel::codegen {
namespace {

// Generated code gets these from here, since its host may keep the C library out of the global
// scope.
absl::Status DefineLibrary(LLVMOrcLLJITRef linker) {
  std::vector<LLVMOrcCSymbolMapPair> symbols;
  const auto define = [&]<typename F>(const char* name, F* function) {
    symbols.push_back(
        {LLVMOrcLLJITMangleAndIntern(linker, name),
         {reinterpret_cast<uintptr_t>(function), {LLVMJITSymbolGenericFlagsCallable, 0}}});
  };
#define RUNNEL_UNARY(name) \
  define(#name, static_cast<double (*)(double)>(name)), define(#name "f", name##f)
#define RUNNEL_BINARY(name) \
  define(#name, static_cast<double (*)(double, double)>(name)), define(#name "f", name##f)
  RUNNEL_UNARY(acos), RUNNEL_UNARY(acosh), RUNNEL_UNARY(asin), RUNNEL_UNARY(asinh),
      RUNNEL_UNARY(atan), RUNNEL_UNARY(atanh);
  RUNNEL_UNARY(cos), RUNNEL_UNARY(cosh), RUNNEL_UNARY(sin), RUNNEL_UNARY(sinh), RUNNEL_UNARY(tan),
      RUNNEL_UNARY(tanh);
  RUNNEL_UNARY(erf), RUNNEL_UNARY(erfc), RUNNEL_UNARY(exp), RUNNEL_UNARY(exp2), RUNNEL_UNARY(exp10),
      RUNNEL_UNARY(expm1);
  RUNNEL_UNARY(log), RUNNEL_UNARY(log1p), RUNNEL_UNARY(sqrt), RUNNEL_UNARY(ceil),
      RUNNEL_UNARY(floor), RUNNEL_UNARY(rint), RUNNEL_UNARY(trunc);
  RUNNEL_BINARY(atan2), RUNNEL_BINARY(fmod), RUNNEL_BINARY(pow);
#undef RUNNEL_UNARY
#undef RUNNEL_BINARY
  define("sincos", sincos), define("sincosf", sincosf);
  define("memcpy", std::memcpy), define("memmove", std::memmove), define("memset", std::memset);
  return TakeStatus(LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(linker),
                                          LLVMOrcAbsoluteSymbols(symbols.data(), symbols.size())));
}

}  // namespace

absl::StatusOr<LoadedCode> LoadObjectFiles(std::span<const std::string> objects) {
  LLVMOrcLLJITRef linker = nullptr;
  RETURN_IF_ERROR(TakeStatus(LLVMOrcCreateLLJIT(&linker, nullptr)));
  LoadedCode code = {nullptr, std::shared_ptr<void>(linker, [](LLVMOrcLLJITRef done) {
                       LLVMConsumeError(LLVMOrcDisposeLLJIT(done));
                     })};
  // By default errors are also printed.
  LLVMOrcExecutionSessionSetErrorReporter(
      LLVMOrcLLJITGetExecutionSession(linker),
      [](void* /*context*/, LLVMErrorRef error) { LLVMConsumeError(error); }, nullptr);
  RETURN_IF_ERROR(DefineLibrary(linker));
  for (const std::string& object : objects) {
    RETURN_IF_ERROR(TakeStatus(LLVMOrcLLJITAddObjectFile(
        linker, LLVMOrcLLJITGetMainJITDylib(linker),
        LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), "runnel"))));
  }
  LLVMOrcExecutorAddress address = 0;
  RETURN_IF_ERROR(TakeStatus(LLVMOrcLLJITLookup(linker, &address, kEntryName)));
  code.entry = reinterpret_cast<RunnelEntry>(address);
  return code;
}

}  // namespace runnel::codegen
