#include "kernels/cpu/strings/encodings.h"

#include <algorithm>

#include "framework/base/errors.h"
#include "unicode/ucnv.h"
#include "unicode/utf16.h"

namespace runnel {
namespace {

void AppendUnit(int bytes, int32_t unit, std::string& text) {
  for (int i = bytes - 1; i >= 0; --i) text += static_cast<char>(unit >> 8 * i);
}

}  // namespace

int32_t TakeWideUtf8(std::string_view& text) {
  const auto available = static_cast<int32_t>(std::min<size_t>(text.size(), U8_MAX_LENGTH));
  int32_t length = 0, code = 0;
  U8_NEXT(text, length, available, code);
  text.remove_prefix(length);
  return code;
}

absl::Status CheckLengthForIcu(std::string_view text) {
  if (text.size() <= size_t{64} << 20) return absl::OkStatus();
  return ResourceExhausted("a string has %d bytes, and this op takes 64 MiB; split it",
                           text.size());
}

absl::StatusOr<Decoder> Decoder::Open(const std::string& encoding) {
  Decoder decoder;
  if (ucnv_compareNames(encoding.c_str(), "UTF-8") == 0) return decoder;
  UErrorCode error = U_ZERO_ERROR;
  decoder.converter_.reset(ucnv_open(encoding.c_str(), &error));
  ucnv_setToUCallBack(decoder.converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &error);
  if (U_SUCCESS(error)) return decoder;
  return InvalidArgument("'%s' is not the name of an encoding, such as UTF-8", encoding);
}

void Decoder::Restart() {
  if (converter_ != nullptr) ucnv_resetToUnicode(converter_.get());
}

void Decoder::Close::operator()(UConverter* converter) const { ucnv_close(converter); }

int32_t Decoder::Convert(std::string_view& text) {
  UErrorCode error = U_ZERO_ERROR;
  const char* next = text.data();
  const int32_t code = ucnv_getNextUChar(converter_.get(), &next, next + text.size(), &error);
  text.remove_prefix(next - text.data());
  // Where only a byte order mark or an escape is left, TensorFlow passes on ICU's U+FFFF.
  return U_SUCCESS(error) || error == U_INDEX_OUTOFBOUNDS_ERROR ? code : kMalformed;
}

Encoding EncodingNamed(std::string_view name) {
  if (name == "UTF-8") return Encoding::kUtf8;
  return name == "UTF-16-BE" ? Encoding::kUtf16Be : Encoding::kUtf32Be;
}

void AppendCodePoint(Encoding encoding, int32_t code, std::string& text) {
  if (encoding == Encoding::kUtf8) {
    char bytes[U8_MAX_LENGTH];
    int length = 0;
    U8_APPEND_UNSAFE(bytes, length, U_IS_SURROGATE(code) ? kReplacementCharacter : code);
    text.append(bytes, length);
  } else if (encoding == Encoding::kUtf32Be) {
    AppendUnit(4, code, text);
  } else if (U_IS_BMP(code)) {
    AppendUnit(2, code, text);
  } else {
    AppendUnit(2, U16_LEAD(code), text);
    AppendUnit(2, U16_TRAIL(code), text);
  }
}

}  // namespace runnel
