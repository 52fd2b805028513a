#ifndef RUNNEL_KERNELS_CPU_STRINGS_LETTER_CASE_H_
#define RUNNEL_KERNELS_CPU_STRINGS_LETTER_CASE_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace runnel {

enum class LetterCase : uint8_t { kLower, kUpper };

// Changes the letters of ASCII, and leaves all other bytes alone.
std::string ToAsciiCase(LetterCase letter_case, std::string_view text);

// Unicode's full case mapping of UTF-8, for no language in particular. Malformed bytes are
// replaced. Text beyond ASCII must pass CheckLengthForIcu.
std::string ToCase(LetterCase letter_case, std::string_view text);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_LETTER_CASE_H_
