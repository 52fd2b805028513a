#ifndef RUNNEL_KERNELS_CPU_STRINGS_UNICODE_DATA_H_
#define RUNNEL_KERNELS_CPU_STRINGS_UNICODE_DATA_H_

#include <array>
#include <cstdint>
#include <span>

namespace runnel {

// Facts from the Unicode Character Database, version 16.

// Every `step`th character from `first` to `last` maps to the one `shift` further on.
struct CaseRun {
  int32_t first, last, step, shift;
};

// A character that maps to several. Zeros pad the list.
struct Expansion {
  uint16_t code;
  std::array<uint16_t, 3> parts;
};

// Both lists are sorted.
struct CaseMapping {
  std::span<const CaseRun> runs;
  std::span<const Expansion> expansions;
};

CaseMapping LowerCaseMapping();
CaseMapping UpperCaseMapping();

// The number that ICU gives to a character's script, or -1 if `code` is out of range.
int32_t ScriptOf(int32_t code);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_UNICODE_DATA_H_
