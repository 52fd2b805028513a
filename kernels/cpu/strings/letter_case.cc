#include "kernels/cpu/strings/letter_case.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "kernels/cpu/strings/encodings.h"
#include "kernels/cpu/strings/unicode_data.h"
#include "re2/re2.h"

namespace runnel {

namespace {

constexpr int32_t kCapitalSigma = 0x3a3, kFinalSigma = 0x3c2;

// Unicode's properties Case_Ignorable and Cased.
constexpr LazyRE2 kIgnorable = {
    R"([\p{Mn}\p{Me}\p{Cf}\p{Lm}\p{Sk}'.:\x{b7}\x{387}\x{55f}\x{5f4}\x{2018}\x{2019}\x{2024})"
    R"(\x{2027}\x{fe13}\x{fe52}\x{fe55}\x{ff07}\x{ff0e}\x{ff1a}])"};
constexpr LazyRE2 kCased = {
    R"([\p{Lu}\p{Ll}\p{Lt}\x{aa}\x{ba}\x{2160}-\x{217f}\x{24b6}-\x{24e9}\x{1f130}-\x{1f149})"
    R"(\x{1f150}-\x{1f169}\x{1f170}-\x{1f189}])"};

// Whether the first character that is not an accent, an apostrophe or the like has a case.
template <typename Iterator>
bool LeadsToCasedLetter(Iterator begin, Iterator end) {
  for (; begin != end; ++begin) {
    std::string character;
    AppendCodePoint(Encoding::kUtf8, *begin, character);
    if (!RE2::FullMatch(character, *kIgnorable)) return RE2::FullMatch(character, *kCased);
  }
  return false;
}

void AppendMapped(const CaseMapping& mapping, int32_t code, std::string& text) {
  const auto expansion = std::ranges::lower_bound(mapping.expansions, code, {}, &Expansion::code);
  if (expansion != mapping.expansions.end() && expansion->code == code) {
    for (const uint16_t part : expansion->parts) {
      if (part != 0) AppendCodePoint(Encoding::kUtf8, part, text);
    }
    return;
  }
  const auto run = std::ranges::lower_bound(mapping.runs, code, {}, &CaseRun::last);
  const bool changes =
      run != mapping.runs.end() && code >= run->first && (code - run->first) % run->step == 0;
  AppendCodePoint(Encoding::kUtf8, changes ? code + run->shift : code, text);
}

}  // namespace

std::string ToCase(LetterCase letter_case, std::string_view text) {
  const bool lowers = letter_case == LetterCase::kLower;
  if (std::ranges::all_of(text, absl::ascii_isascii))
    return lowers ? absl::AsciiStrToLower(text) : absl::AsciiStrToUpper(text);
  std::vector<int32_t> codes;
  while (!text.empty()) {
    const int32_t code = TakeCodePoint(Encoding::kUtf8, text);
    codes.push_back(code == kMalformed ? kReplacementCharacter : code);
  }
  const CaseMapping mapping = lowers ? LowerCaseMapping() : UpperCaseMapping();
  std::string result;
  for (auto code = codes.begin(); code != codes.end(); ++code) {
    const bool is_final_sigma = lowers && *code == kCapitalSigma &&
                                LeadsToCasedLetter(std::reverse_iterator(code), codes.rend()) &&
                                !LeadsToCasedLetter(code + 1, codes.end());
    AppendMapped(mapping, is_final_sigma ? kFinalSigma : *code, result);
  }
  return result;
}

}  // namespace runnel
