#include "kernels/cpu/strings/letter_case.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <vector>

#include "absl/strings/ascii.h"
#include "kernels/cpu/strings/encodings.h"

namespace runnel {
namespace {

constexpr int32_t kCapitalSigma = 0x3a3, kFinalSigma = 0x3c2;

template <typename Iterator>
bool LeadsToCasedLetter(Iterator begin, Iterator end) {
  while (begin != end && CaseRoleOf(*begin) == CaseRole::kIgnorable) ++begin;
  return begin != end && CaseRoleOf(*begin) == CaseRole::kCased;
}

}  // namespace

std::string ToAsciiCase(LetterCase letter_case, std::string_view text) {
  return letter_case == LetterCase::kLower ? absl::AsciiStrToLower(text)
                                           : absl::AsciiStrToUpper(text);
}

std::string ToCase(LetterCase letter_case, std::string_view text) {
  if (std::ranges::all_of(text, absl::ascii_isascii)) return ToAsciiCase(letter_case, text);
  std::vector<int32_t> codes;
  while (!text.empty()) {
    const int32_t code = TakeCodePoint(Encoding::kUtf8, text);
    codes.push_back(code == kMalformed ? kReplacementCharacter : code);
  }
  std::string result;
  for (auto code = codes.begin(); code != codes.end(); ++code) {
    // The one mapping that depends on its context: a small sigma has another form at a word's end.
    const bool is_final_sigma = *code == kCapitalSigma &&
                                LeadsToCasedLetter(std::reverse_iterator(code), codes.rend()) &&
                                !LeadsToCasedLetter(code + 1, codes.end());
    AppendInCase(letter_case, is_final_sigma ? kFinalSigma : *code, result);
  }
  return result;
}

}  // namespace runnel
