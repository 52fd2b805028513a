#include "compiler/codegen/cpu_backends.h"

#include "llvm-c/Target.h"

namespace runnel::codegen {
namespace {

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

LLVMTargetRef Arm() {
  static LLVMTargetRef target = [] {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    return LLVMGetTargetFromName("aarch64");
  }();
  return target;
}

}  // namespace

Backend BackendOf(const Machine& machine) {
  if (machine.is_arm()) return {Arm(), "aarch64-unknown-linux-gnu", "generic", "+neon"};
  return {X86(), "x86_64-unknown-linux-gnu", machine.cpu.c_str(), machine.features.c_str()};
}

}  // namespace runnel::codegen
