#include <algorithm>
#include <string>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/ragged/splits.h"
#include "kernels/cpu/strings/encodings.h"
#include "kernels/cpu/strings/family.h"
#include "kernels/cpu/strings/unicode_version.h"
#include "unicode/utf16.h"

namespace runnel {

namespace {

// What becomes of a character that is not wanted.
struct ErrorPolicy {
  static absl::StatusOr<ErrorPolicy> Of(const KernelContext& c) {
    const int64_t replacement = c.attr("replacement_char").integer();
    if (replacement < 0 || replacement > kMaxCodePoint)
      return InvalidArgument("replacement_char %d is not a code point", replacement);
    const std::string& errors = c.attr("errors").text();
    return ErrorPolicy{.fails = errors == "strict",
                       .skips = errors == "ignore",
                       .rejects_controls = c.attr("replace_control_characters").boolean(),
                       .replacement = static_cast<int32_t>(replacement)};
  }

  bool Rejects(int32_t code) const {
    return code == kMalformed || (rejects_controls && code < ' ');
  }

  bool fails;
  bool skips;
  bool rejects_controls;
  int32_t replacement;
};

absl::Status BadCharacter(const KernelContext& c, int64_t index, size_t offset) {
  return InvalidArgument("string %d has a character at byte %d that is not allowed in %s", index,
                         offset, c.attr("input_encoding").text());
}

absl::Status Decode(KernelContext& c) {
  ASSIGN_OR_RETURN(const ErrorPolicy policy, ErrorPolicy::Of(c));
  ASSIGN_OR_RETURN(Decoder decoder, Decoder::Open(c.attr("input_encoding").text()));
  const bool wants_offsets = c.num_outputs() == 3;
  std::vector<int64_t> splits = {0}, codes, offsets;
  for (const std::string& text : c.input(0).flat<std::string>()) {
    decoder.Restart();
    for (std::string_view rest = text; !rest.empty();) {
      const int64_t offset = rest.data() - text.data();
      const int32_t code = decoder.Take(rest);
      if (code == kMalformed && policy.fails)
        return BadCharacter(c, std::ssize(splits) - 1, offset);
      if (policy.Rejects(code) && policy.skips) continue;
      codes.push_back(policy.Rejects(code) ? policy.replacement : code);
      if (wants_offsets) offsets.push_back(offset);
    }
    splits.push_back(std::ssize(codes));
  }
  RETURN_IF_ERROR(OutputInts(c, 0, splits));
  RETURN_IF_ERROR(OutputInts(c, 1, codes));
  return wants_offsets ? OutputInts(c, 2, offsets) : absl::OkStatus();
}

absl::Status Transcode(KernelContext& c) {
  ASSIGN_OR_RETURN(const ErrorPolicy policy, ErrorPolicy::Of(c));
  ASSIGN_OR_RETURN(Decoder decoder, Decoder::Open(c.attr("input_encoding").text()));
  const Encoding to = EncodingNamed(c.attr("output_encoding").text());
  for (int64_t i = 0; i < c.input(0).size(); ++i) {
    const std::string& text = c.input(0).data<std::string>()[i];
    decoder.Restart();
    for (std::string_view rest = text; !rest.empty();) {
      const int64_t offset = rest.data() - text.data();
      const int32_t code = decoder.Take(rest);
      if (policy.Rejects(code) && policy.fails) return BadCharacter(c, i, offset);
      if (policy.Rejects(code) && policy.skips) continue;
      AppendCodePoint(to, policy.Rejects(code) ? policy.replacement : code,
                      c.output(0).data<std::string>()[i]);
    }
  }
  return absl::OkStatus();
}

// TensorFlow builds each string in UTF-16, where a leading and a trailing surrogate make a pair.
void AppendJoiningSurrogates(int32_t code, std::vector<int32_t>& codes) {
  if (!codes.empty() && U16_IS_LEAD(codes.back()) && U16_IS_TRAIL(code)) {
    codes.back() = U16_GET_SUPPLEMENTARY(codes.back(), code);
  } else {
    codes.push_back(code);
  }
}

absl::Status Encode(KernelContext& c) {
  ASSIGN_OR_RETURN(const ErrorPolicy policy, ErrorPolicy::Of(c));
  const Encoding encoding = EncodingNamed(c.attr("output_encoding").text());
  const Ints splits = c.input(1).ToInts();
  RETURN_IF_ERROR(CheckSplits(splits, c.input(0).size()));
  std::vector<int32_t> codes;
  for (int64_t row = 0; row < c.output(0).size(); ++row) {
    codes.clear();
    for (int64_t i = splits[row]; i < splits[row + 1]; ++i) {
      const int32_t code = c.input(0).data<int32_t>()[i];
      const bool is_valid = U_IS_UNICODE_CHAR(code);
      if (!is_valid && policy.fails) return InvalidArgument("%d is not a Unicode character", code);
      // To ignore an error, TensorFlow encodes the code point as it is, unless it is beyond
      // Unicode.
      if (policy.skips && (code < 0 || code > kMaxCodePoint)) continue;
      AppendJoiningSurrogates(is_valid || policy.skips ? code : policy.replacement, codes);
    }
    for (const int32_t code : codes)
      AppendCodePoint(encoding, code, c.output(0).data<std::string>()[row]);
  }
  return absl::OkStatus();
}

absl::Status Script(KernelContext& c) {
  std::ranges::transform(c.input(0).flat<int32_t>(), c.output(0).data<int32_t>(), [](int32_t code) {
    return ScriptOf(UnicodeVersion::kOfTensorFlow, code);
  });
  return absl::OkStatus();
}

}  // namespace

void RegisterUnicodeKernels(KernelRegistry& kernels) {
  kernels.Add("UnicodeDecode", Decode, Outputs::kSetByKernel);
  kernels.Add("UnicodeDecodeWithOffsets", Decode, Outputs::kSetByKernel);
  kernels.Add("UnicodeTranscode", Transcode);
  kernels.Add("UnicodeEncode", Encode);
  kernels.Add("UnicodeScript", Script);
}

}  // namespace runnel
