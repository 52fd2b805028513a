#include "kernels/cpu/strings/unicode_data.h"

#include <algorithm>
#include <span>

#include "kernels/cpu/strings/encodings.h"

namespace runnel {
namespace {

// Every `step`th character from `first` to `last` maps to the one `shift` further on.
struct CaseRun {
  int32_t first, last, step, shift;
};

// A character that maps to several. Zeros pad the list.
struct Expansion {
  uint16_t code;
  uint16_t parts[3];
};

// A value in the low byte, and above it the first of the characters that have it.
using Range = int32_t;

// Each table is sorted by character.
#include "third_party/unicode/tables.inc"

void AppendMapped(std::span<const CaseRun> runs, std::span<const Expansion> expansions,
                  int32_t code, std::string& text) {
  const auto expansion = std::ranges::lower_bound(expansions, code, {}, &Expansion::code);
  if (expansion != expansions.end() && expansion->code == code) {
    for (const uint16_t part : expansion->parts) {
      if (part != 0) AppendCodePoint(Encoding::kUtf8, part, text);
    }
    return;
  }
  const auto run = std::ranges::lower_bound(runs, code, {}, &CaseRun::last);
  const bool changes =
      run != runs.end() && code >= run->first && (code - run->first) % run->step == 0;
  AppendCodePoint(Encoding::kUtf8, changes ? code + run->shift : code, text);
}

int32_t ValueOf(int32_t code, std::span<const Range> ranges) {
  return std::ranges::upper_bound(ranges, code << 8 | 0xff)[-1] & 0xff;
}

}  // namespace

void AppendInCase(LetterCase letter_case, int32_t code, std::string& text) {
  if (letter_case == LetterCase::kLower)
    return AppendMapped(kLowerRuns, kLowerExpansions, code, text);
  AppendMapped(kUpperRuns, kUpperExpansions, code, text);
}

CaseRole CaseRoleOf(int32_t code) { return static_cast<CaseRole>(ValueOf(code, kCaseRoles)); }

int32_t ScriptOf(int32_t code) {
  return code < 0 || code > kMaxCodePoint ? -1 : ValueOf(code, kScripts);
}

}  // namespace runnel
