#include <algorithm>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/broadcast_plan.h"
#include "kernels/cpu/strings/encodings.h"
#include "kernels/cpu/strings/family.h"
#include "kernels/cpu/strings/letter_case.h"
#include "kernels/cpu/strings/parse_element.h"

namespace runnel {

namespace {

absl::Status MapStrings(KernelContext& c, absl::FunctionRef<std::string(std::string_view)> edit) {
  std::ranges::transform(c.input(0).flat<std::string>(), c.output(0).data<std::string>(), edit);
  return absl::OkStatus();
}

bool CountsCharacters(const KernelContext& c) { return c.attr("unit").text() == "UTF8_CHAR"; }

bool StartsCharacter(char byte) { return (byte & 0xc0) != 0x80; }

absl::Status Length(KernelContext& c) {
  const bool counts_characters = CountsCharacters(c);
  int32_t* length = c.output(0).data<int32_t>();
  for (const std::string& text : c.input(0).flat<std::string>()) {
    *length++ = static_cast<int32_t>(
        counts_characters ? std::ranges::count_if(text, StartsCharacter) : std::ssize(text));
  }
  return absl::OkStatus();
}

template <LetterCase kCase>
absl::Status SetCase(KernelContext& c) {
  const std::string& encoding = c.attr("encoding").text();
  if (encoding.empty())
    return MapStrings(c, [](std::string_view text) { return ToAsciiCase(kCase, text); });
  if (encoding != "utf-8")
    return InvalidArgument("encoding is '%s', but must be empty or 'utf-8'", encoding);
  for (const std::string& text : c.input(0).flat<std::string>()) {
    if (!IsAscii(text)) RETURN_IF_ERROR(CheckLengthForIcu(text));
  }
  // TensorFlow takes these for C strings.
  return MapStrings(
      c, [](std::string_view text) { return ToCase(kCase, text.substr(0, text.find('\0'))); });
}

absl::Status Strip(KernelContext& c) {
  return MapStrings(
      c, [](std::string_view text) { return std::string(absl::StripAsciiWhitespace(text)); });
}

// A negative `length` means all the rest.
std::optional<std::string_view> BytesAt(std::string_view text, int64_t position, int64_t length) {
  if (position < -std::ssize(text) || position > std::ssize(text)) return std::nullopt;
  return text.substr(position < 0 ? position + text.size() : position, length);
}

std::optional<std::string_view> CharactersAt(std::string_view text, int64_t position,
                                             int64_t length) {
  if (position < 0 && length < 0) return std::nullopt;
  const auto next = [&](size_t at) {
    return std::find_if(text.begin() + at + 1, text.end(), StartsCharacter) - text.begin();
  };
  size_t begin = position < 0 ? text.size() : 0;
  for (; position > 0 && begin < text.size(); --position) begin = next(begin);
  while (position < 0 && begin > 0) {
    if (--begin == 0 || StartsCharacter(text[begin])) ++position;
  }
  if (position != 0) return std::nullopt;
  size_t end = begin;
  for (; length > 0 && end < text.size(); --length) end = next(end);
  return text.substr(begin, end - begin);
}

absl::Status Substr(KernelContext& c) {
  const auto& plan = c.plan<BroadcastPlan>();
  const auto part_at = CountsCharacters(c) ? CharactersAt : BytesAt;
  for (int64_t i = 0; i < plan.size; ++i) {
    const std::string& text = c.input(0).data<std::string>()[plan.OffsetOf(0, i)];
    const int64_t range = plan.OffsetOf(1, i), position = c.input(1).IntAt(range);
    const std::optional<std::string_view> part = part_at(text, position, c.input(2).IntAt(range));
    if (!part.has_value())
      return InvalidArgument("pos %d is out of range for string %d, of %d bytes", position, i,
                             text.size());
    c.output(0).data<std::string>()[i] = *part;
  }
  return absl::OkStatus();
}

absl::Status EncodeBase64(KernelContext& c) {
  const bool pads = c.attr("pad").boolean();
  return MapStrings(c, [&](std::string_view bytes) {
    std::string text = absl::WebSafeBase64Escape(bytes);
    if (pads) text.resize(RoundUp(std::ssize(text), 4), '=');
    return text;
  });
}

absl::Status DecodeBase64(KernelContext& c) {
  for (int64_t i = 0; i < c.input(0).size(); ++i) {
    const std::string& text = c.input(0).data<std::string>()[i];
    // Abseil alone would let white space through, and dots as padding.
    const bool is_lax = std::ranges::any_of(text, [](char x) { return x <= ' ' || x == '.'; });
    if (is_lax || !absl::WebSafeBase64Unescape(text, c.output(0).data<std::string>() + i))
      return InvalidArgument("string %d is not web-safe base64, which has - and _ for + and /", i);
  }
  return absl::OkStatus();
}

absl::Status ToNumber(KernelContext& c) {
  for (int64_t i = 0; i < c.input(0).size(); ++i)
    RETURN_IF_ERROR(ParseElement(c.input(0).data<std::string>()[i], c.output(0), i));
  return absl::OkStatus();
}

}  // namespace

void RegisterEditKernels(KernelRegistry& kernels) {
  kernels.Add("StringLength", Length);
  kernels.Add("StringLower", SetCase<LetterCase::kLower>);
  kernels.Add("StringUpper", SetCase<LetterCase::kUpper>);
  kernels.Add("StringStrip", Strip);
  kernels.Add("Substr", Substr);
  kernels.Add("EncodeBase64", EncodeBase64);
  kernels.Add("DecodeBase64", DecodeBase64);
  kernels.Add("StringToNumber", ToNumber, Outputs::kAllocated, kParsedTypes);
}

}  // namespace runnel
