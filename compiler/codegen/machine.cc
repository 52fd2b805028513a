#include "compiler/codegen/machine.h"

#include "absl/strings/match.h"
#include "compiler/codegen/llvm_handles.h"
#include "framework/platform/architecture.h"
#include "llvm-c/TargetMachine.h"

namespace runnel::codegen {

const Machine& Machine::Host() {
  if (kIsArm) return Baseline();
  static const Machine* const host =
      new Machine{TakeMessage(LLVMGetHostCPUName()), TakeMessage(LLVMGetHostCPUFeatures())};
  return *host;
}

const Machine& Machine::Baseline() {
  static const Machine* const baseline = new Machine{kIsArm ? "aarch64" : "x86-64", ""};
  return *baseline;
}

schedule::Target Machine::TargetFor(int workers) const {
  if (is_arm()) return {16, 32, workers};
  if (absl::StrContains(features, "+avx512bw")) return {64, 32, workers};
  return {absl::StrContains(features, "+avx2") ? 32 : 16, 16, workers};
}

}  // namespace runnel::codegen
