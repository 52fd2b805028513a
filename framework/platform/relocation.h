#ifndef RUNNEL_FRAMEWORK_PLATFORM_RELOCATION_H_
#define RUNNEL_FRAMEWORK_PLATFORM_RELOCATION_H_

#include <array>
#include <cstdint>

#include "absl/status/status.h"
#include "framework/platform/architecture.h"

namespace runnel {

// A function may lie too far away for a direct call, so calls go through one of these, which jumps
// to its address. That field also serves as the symbol's entry in a global offset table.
struct Stub {
  static constexpr std::array<uint32_t, 2> kArmJump = {0x58000050,
                                                       0xD61F0200};  // ldr x16, 8; br x16
  static constexpr std::array<uint32_t, 2> kX86Jump = {0x000225FF,
                                                       0x0B0F0000};  // jmp *2(%rip); ud2

  std::array<uint32_t, 2> jump = kIsArm ? kArmJump : kX86Jump;
  uint64_t address = 0;
};

// One of an ELF object file's relocations, with its symbol found.
struct Relocation {
  // Patches the code or data at `place`. The types of x86-64 and of Arm have different numbers, so
  // this takes both.
  absl::Status Apply(char* place) const;

  uint32_t type;
  int64_t addend;
  const Stub* stub;  // It holds the symbol's address.
  bool is_nearby;    // Whether the symbol is in the same image, so that a call needs no stub.
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_PLATFORM_RELOCATION_H_
