#include "kernels/cpu/strings/letter_case.h"

#include "absl/strings/ascii.h"
#include "kernels/cpu/strings/encodings.h"
#include "kernels/cpu/strings/unicode_version.h"
#include "unicode/locid.h"
#include "unicode/uchar.h"
#include "unicode/unistr.h"

namespace runnel {
namespace {

// Whether the character or its capital is one that TensorFlow does not know.
bool HasNewerCase(LetterCase letter_case, int32_t code) {
  constexpr UnicodeVersion kVersion = UnicodeVersion::kOfTensorFlow;
  return IsNewerThan(kVersion, code) ||
         (letter_case == LetterCase::kUpper && IsNewerThan(kVersion, u_toupper(code)));
}

void AppendInCase(LetterCase letter_case, std::string_view text, std::string& result) {
  icu::UnicodeString wide = icu::UnicodeString::fromUTF8(text);
  if (letter_case == LetterCase::kLower) {
    wide.toLower(icu::Locale::getRoot());
  } else {
    wide.toUpper(icu::Locale::getRoot());
  }
  // This is how ICU reports that it ran out of memory.
  if (wide.isBogus()) throw std::bad_alloc();
  wide.toUTF8String(result);
}

}  // namespace

std::string ToAsciiCase(LetterCase letter_case, std::string_view text) {
  return letter_case == LetterCase::kLower ? absl::AsciiStrToLower(text)
                                           : absl::AsciiStrToUpper(text);
}

std::string ToCase(LetterCase letter_case, std::string_view text) {
  if (IsAscii(text)) return ToAsciiCase(letter_case, text);
  std::string result;
  const char* done = text.data();
  for (std::string_view rest = text; !rest.empty();) {
    const char* const start = rest.data();
    if (!HasNewerCase(letter_case, TakeUtf8(rest))) continue;
    AppendInCase(letter_case, {done, start}, result);
    done = rest.data();
    result.append(start, done);
  }
  AppendInCase(letter_case, {done, text.data() + text.size()}, result);
  return result;
}

}  // namespace runnel
