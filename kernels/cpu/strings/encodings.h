#ifndef RUNNEL_KERNELS_CPU_STRINGS_ENCODINGS_H_
#define RUNNEL_KERNELS_CPU_STRINGS_ENCODINGS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace runnel {

enum class Encoding : uint8_t { kUtf8, kUtf16Be, kUtf16Le, kUtf32Be, kUtf32Le, kAscii, kLatin1 };

inline constexpr int32_t kMaxCodePoint = 0x10ffff;
inline constexpr int32_t kReplacementCharacter = 0xfffd;
inline constexpr int32_t kMalformed = -1;

constexpr bool IsSurrogate(int64_t code) { return code >= 0xd800 && code <= 0xdfff; }
constexpr bool IsSurrogatePair(int32_t lead, int32_t trail) {
  return IsSurrogate(lead) && lead < 0xdc00 && IsSurrogate(trail) && trail >= 0xdc00;
}
constexpr int32_t JoinSurrogates(int32_t lead, int32_t trail) {
  return 0x10000 + ((lead & 0x3ff) << 10 | (trail & 0x3ff));
}

// Case and punctuation do not matter.
absl::StatusOr<Encoding> EncodingNamed(std::string_view name);

// Removes one character from `text`, which is not empty. For kMalformed, it removes as much as
// could have begun a character, as the Unicode standard recommends.
int32_t TakeCodePoint(Encoding encoding, std::string_view& text);

// `encoding` is UTF-8 or big-endian.
void AppendCodePoint(Encoding encoding, int32_t code, std::string& text);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_ENCODINGS_H_
