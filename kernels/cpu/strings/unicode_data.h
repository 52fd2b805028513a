#ifndef RUNNEL_KERNELS_CPU_STRINGS_UNICODE_DATA_H_
#define RUNNEL_KERNELS_CPU_STRINGS_UNICODE_DATA_H_

#include <cstdint>
#include <string>

namespace runnel {

// What the Unicode Character Database says of single characters.

enum class LetterCase : uint8_t { kLower, kUpper };

// How a character counts in the rules that look for the letters around another.
enum class CaseRole : uint8_t {
  kUncased,
  kCased,
  kIgnorable,  // An accent, an apostrophe or the like.
};

// Appends, as UTF-8, the one to three characters that `code` becomes.
void AppendInCase(LetterCase letter_case, int32_t code, std::string& text);

CaseRole CaseRoleOf(int32_t code);

// The number that ICU gives to a character's script, or -1 if `code` is out of range.
int32_t ScriptOf(int32_t code);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_UNICODE_DATA_H_
