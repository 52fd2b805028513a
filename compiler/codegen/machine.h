#ifndef RUNNEL_COMPILER_CODEGEN_MACHINE_H_
#define RUNNEL_COMPILER_CODEGEN_MACHINE_H_

#include <string>

#include "compiler/schedule/target.h"

namespace runnel::codegen {

// A processor that code is generated for.
struct Machine {
  static const Machine& Host();
  // Returns the oldest processor of the host's architecture.
  static const Machine& Baseline();

  // Arm is a single machine. Generated code uses only NEON, which every such processor has, and
  // LLVM's name for a core can imply extensions that the system has turned off.
  bool is_arm() const { return cpu == "aarch64"; }
  schedule::Target TargetFor(int workers) const;

  std::string cpu;       // This is "aarch64", or LLVM's name for an x86-64 processor.
  std::string features;  // The features are in LLVM's form, such as "+avx2,+fma".
};

}  // namespace runnel::codegen

#endif  // RUNNEL_COMPILER_CODEGEN_MACHINE_H_
