#ifndef RUNNEL_KERNELS_CPU_STRINGS_ENCODINGS_H_
#define RUNNEL_KERNELS_CPU_STRINGS_ENCODINGS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "unicode/utf8.h"

struct UConverter;

namespace runnel {

inline constexpr int32_t kMaxCodePoint = 0x10ffff;
inline constexpr int32_t kReplacementCharacter = 0xfffd;
inline constexpr int32_t kMalformed = U_SENTINEL;

inline bool IsAscii(std::string_view text) {
  uint8_t bits = 0;
  for (const uint8_t byte : text) bits |= byte;
  return U8_IS_SINGLE(bits);
}

// The rare case of TakeUtf8, which is kept apart so that the common one is inlined.
int32_t TakeWideUtf8(std::string_view& text);

// Removes one character from `text`, which is not empty. For kMalformed, it removes as much as
// could have begun a character, as the Unicode standard recommends.
inline int32_t TakeUtf8(std::string_view& text) {
  if (const auto byte = static_cast<uint8_t>(text[0]); U8_IS_SINGLE(byte)) {
    text.remove_prefix(1);
    return byte;
  }
  return TakeWideUtf8(text);
}

// ICU's lengths have 32 bits, and its results may be many times as long as its input.
absl::Status CheckLengthForIcu(std::string_view text);

// Reads text in any encoding that ICU knows. One thread may use it at a time.
class Decoder {
 public:
  static absl::StatusOr<Decoder> Open(const std::string& encoding);

  // Forgets the byte order and the shift state of the last string.
  void Restart();
  // As TakeUtf8.
  int32_t Take(std::string_view& text) {
    return converter_ == nullptr ? TakeUtf8(text) : Convert(text);
  }

 private:
  struct Close {
    void operator()(UConverter* converter) const;
  };

  int32_t Convert(std::string_view& text);

  std::unique_ptr<UConverter, Close> converter_;  // Null for UTF-8, which needs none.
};

// The encodings that the ops write.
enum class Encoding : uint8_t { kUtf8, kUtf16Be, kUtf32Be };

// `name` is UTF-8, UTF-16-BE or UTF-32-BE.
Encoding EncodingNamed(std::string_view name);

void AppendCodePoint(Encoding encoding, int32_t code, std::string& text);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_STRINGS_ENCODINGS_H_
