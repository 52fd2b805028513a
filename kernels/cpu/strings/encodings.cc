#include "kernels/cpu/strings/encodings.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/strings/ascii.h"
#include "framework/errors.h"

namespace runnel {

namespace {

uint8_t TakeByte(std::string_view& text) {
  const uint8_t byte = text.front();
  text.remove_prefix(1);
  return byte;
}

int32_t TakeUtf8(std::string_view& text) {
  const uint8_t lead = TakeByte(text);
  if (lead < 0x80) return lead;
  if (lead < 0xc2 || lead > 0xf4) return kMalformed;
  const int trail_bytes = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  // The second byte's range rules out overlong forms, surrogates and what is beyond Unicode.
  uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  int32_t code = lead & (0x3f >> trail_bytes);
  for (int i = 0; i < trail_bytes; ++i, low = 0x80, high = 0xbf) {
    const uint8_t next = text.empty() ? 0 : text.front();
    if (next < low || next > high) return kMalformed;
    code = code << 6 | (TakeByte(text) & 0x3f);
  }
  return code;
}

// A unit that is cut short is kMalformed.
int64_t TakeUnit(int bytes, bool is_big_endian, std::string_view& text) {
  int64_t unit = 0;
  for (int i = 0; i < bytes; ++i) {
    if (text.empty()) return kMalformed;
    unit |= int64_t{TakeByte(text)} << 8 * (is_big_endian ? bytes - 1 - i : i);
  }
  return unit;
}

int32_t TakeUtf16(bool is_big_endian, std::string_view& text) {
  const auto lead = static_cast<int32_t>(TakeUnit(2, is_big_endian, text));
  if (!IsSurrogate(lead)) return lead;
  if (lead >= 0xdc00) return kMalformed;
  std::string_view rest = text;
  const auto trail = static_cast<int32_t>(TakeUnit(2, is_big_endian, rest));
  const bool is_pair = IsSurrogatePair(lead, trail);
  if (is_pair || trail == kMalformed) text = rest;
  return is_pair ? JoinSurrogates(lead, trail) : kMalformed;
}

int32_t TakeUtf32(bool is_big_endian, std::string_view& text) {
  const int64_t unit = TakeUnit(4, is_big_endian, text);
  return unit > kMaxCodePoint || IsSurrogate(unit) ? kMalformed : static_cast<int32_t>(unit);
}

void AppendUtf8(int32_t code, std::string& text) {
  if (code < 0x80) return text.push_back(static_cast<char>(code));
  const int trail_bytes = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(0xff80 >> trail_bytes | code >> 6 * trail_bytes);
  for (int i = trail_bytes - 1; i >= 0; --i)
    text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

void AppendUnit(int bytes, int32_t unit, std::string& text) {
  for (int i = bytes - 1; i >= 0; --i) text += static_cast<char>(unit >> 8 * i);
}

}  // namespace

absl::StatusOr<Encoding> EncodingNamed(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, Encoding>, 9> kNames = {{
      {"utf8", Encoding::kUtf8},
      {"utf16be", Encoding::kUtf16Be},
      {"utf16le", Encoding::kUtf16Le},
      {"utf32be", Encoding::kUtf32Be},
      {"utf32le", Encoding::kUtf32Le},
      {"ascii", Encoding::kAscii},
      {"usascii", Encoding::kAscii},
      {"latin1", Encoding::kLatin1},
      {"iso88591", Encoding::kLatin1},
  }};
  std::string key = absl::AsciiStrToLower(name);
  std::erase_if(key, [](char x) { return !absl::ascii_isalnum(x); });
  for (const auto& [known, encoding] : kNames) {
    if (key == known) return encoding;
  }
  return InvalidArgument(
      "encoding '%s' is not among UTF-8, UTF-16-BE, UTF-16-LE, UTF-32-BE, UTF-32-LE, US-ASCII and "
      "ISO-8859-1, which are all that Runnel reads",
      name);
}

int32_t TakeCodePoint(Encoding encoding, std::string_view& text) {
  switch (encoding) {
    case Encoding::kUtf8:
      return TakeUtf8(text);
    case Encoding::kUtf16Be:
    case Encoding::kUtf16Le:
      return TakeUtf16(encoding == Encoding::kUtf16Be, text);
    case Encoding::kUtf32Be:
    case Encoding::kUtf32Le:
      return TakeUtf32(encoding == Encoding::kUtf32Be, text);
    default:
      const uint8_t byte = TakeByte(text);
      return byte < 0x80 || encoding == Encoding::kLatin1 ? byte : kMalformed;
  }
}

void AppendCodePoint(Encoding encoding, int32_t code, std::string& text) {
  if (encoding == Encoding::kUtf8)
    return AppendUtf8(IsSurrogate(code) ? kReplacementCharacter : code, text);
  if (encoding == Encoding::kUtf32Be) return AppendUnit(4, code, text);
  if (code < 0x10000) return AppendUnit(2, code, text);
  AppendUnit(2, 0xd800 | (code - 0x10000) >> 10, text);
  AppendUnit(2, 0xdc00 | (code & 0x3ff), text);
}

}  // namespace runnel
