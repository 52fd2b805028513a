#ifndef RUNNEL_KERNELS_CPU_STRINGS_LETTER_CASE_H_
#define RUNNEL_KERNELS_CPU_STRINGS_LETTER_CASE_H_

#include <string>
#include <string_view>

#include "kernels/cpu/strings/unicode_data.h"

namespace runnel {

// Changes the letters of ASCII, and leaves all other bytes alone.
std::string ToAsciiCase(LetterCase letter_case, std::string_view text);

// Unicode's full case mapping of UTF-8, for no language in particular. Malformed bytes are
// replaced.
std::string ToCase(LetterCase letter_case, std::string_view text);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_LETTER_CASE_H_
