// The tokenizers that need neither a vocabulary nor a pattern.

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/strings/encodings.h"
#include "kernels/cpu/strings/unicode_version.h"
#include "kernels/cpu/text/batch.h"
#include "kernels/cpu/text/family.h"
#include "kernels/cpu/text/whitespace.h"
#include "unicode/uchar.h"

namespace runnel {
namespace {

constexpr std::initializer_list<Column> kTextsAndOffsets = {Column::kTexts, Column::kSplits,
                                                            Column::kStarts, Column::kEnds};

absl::Status SplitAtWhitespace(KernelContext& c) {
  const std::string& bitmap = c.input(1).scalar<std::string>();
  return OutputTokens(
      c, c.input(0), /*nanoseconds_per_byte=*/5, kTextsAndOffsets, [&](int64_t i, Tokens& tokens) {
        const std::string& text = c.input(0).data<std::string>()[i];
        ForEachWord(text, bitmap,
                    [&](int64_t start, int64_t end) { tokens.AddSlice(text, start, end); });
        return absl::OkStatus();
      });
}

// Splits rows of code points wherever `kind_of(code)` changes. Whitespace that is not kept is
// dropped, and ends a token only if it is of another kind.
template <typename KindOf>
absl::Status SplitCodePoints(KernelContext& c, bool keeps_whitespace, KindOf kind_of) {
  ASSIGN_OR_RETURN(const Ints rows, CheckedSplits(c, 1, 0));
  std::vector<int64_t> kept, token_splits, starts, ends, row_splits = {0};
  for (int64_t row = 0; row + 1 < std::ssize(rows); ++row) {
    const std::span<const int32_t> codes = RowOf<int32_t>(c.input(0), rows, row);
    bool is_in_token = false;
    for (int64_t i = 0, last_kind = 0; i < std::ssize(codes); ++i) {
      const int64_t kind = kind_of(codes[i]);
      is_in_token &= std::exchange(last_kind, kind) == kind;
      if (!keeps_whitespace && u_isUWhiteSpace(codes[i])) continue;
      if (!std::exchange(is_in_token, true)) {
        token_splits.push_back(std::ssize(kept));
        starts.push_back(i);
        ends.emplace_back();
      }
      kept.push_back(codes[i]);
      ends.back() = i + 1;
    }
    row_splits.push_back(std::ssize(starts));
  }
  token_splits.push_back(std::ssize(kept));
  for (int i = 0; const auto* values : {&kept, &token_splits, &starts, &ends, &row_splits})
    RETURN_IF_ERROR(OutputInts(c, i++, *values));
  return absl::OkStatus();
}

absl::Status SplitCodePointsAtWhitespace(KernelContext& c) {
  return SplitCodePoints(c, /*keeps_whitespace=*/false, u_isUWhiteSpace);
}

absl::Status SplitByScript(KernelContext& c) {
  const bool keeps_whitespace = c.attr("keep_whitespace").boolean();
  return SplitCodePoints(c, keeps_whitespace, [&](int32_t code) {
    return 2 * ScriptOf(UnicodeVersion::kOfTextLibrary, code) +
           (keeps_whitespace && u_isUWhiteSpace(code) ? 1 : 0);
  });
}

// Each character that is not whitespace starts a token if `splits_at(index)`, and otherwise joins
// the last. There are `labels` such answers.
absl::Status SplitAndMerge(std::string_view text, int64_t labels, bool splits_at_whitespace,
                           absl::FunctionRef<bool(int64_t)> splits_at, Tokens& tokens) {
  bool must_split = true;
  for (int64_t index = 0, start = 0, end = 0; start < std::ssize(text); ++index, start = end) {
    if (index == labels)
      return InvalidArgument("a string has more characters than its %d labels", labels);
    // TensorFlow Text takes a character's length from its first byte, even if it is malformed.
    const int length = std::clamp(std::countl_one(static_cast<uint8_t>(text[start])), 1, 4);
    const std::string_view character = text.substr(start, length);
    end = start + std::ssize(character);
    if (std::string_view rest = character; u_isUWhiteSpace(TakeUtf8(rest))) {
      must_split |= splits_at_whitespace;
    } else if (std::exchange(must_split, false) || splits_at(index)) {
      tokens.AddSlice(text, start, end);
    } else {
      tokens.texts.back() += character;
      tokens.ends.back() = end;
    }
  }
  return absl::OkStatus();
}

absl::Status CheckRowForEachString(const Ints& splits, const Tensor& strings) {
  if (std::ssize(splits) == strings.size() + 1) return absl::OkStatus();
  return InvalidArgument("there are %d rows for %d strings", splits.size() - 1, strings.size());
}

absl::Status SplitByLabels(KernelContext& c) {
  ASSIGN_OR_RETURN(const Ints rows, CheckedSplits(c, 2, 1));
  RETURN_IF_ERROR(CheckRowForEachString(rows, c.input(0)));
  const bool splits_at_whitespace = c.attr("force_split_at_break_character").boolean();
  return OutputTokens(
      c, c.input(0), /*nanoseconds_per_byte=*/10, kTextsAndOffsets, [&](int64_t i, Tokens& tokens) {
        const std::span<const int32_t> labels = RowOf<int32_t>(c.input(1), rows, i);
        return SplitAndMerge(
            c.input(0).data<std::string>()[i], std::ssize(labels), splits_at_whitespace,
            [&](int64_t index) { return labels[index] == 0; }, tokens);
      });
}

absl::Status SplitByLogits(KernelContext& c) {
  const int64_t labels = c.input(1).dim(1);
  return OutputTokens(
      c, c.input(0), /*nanoseconds_per_byte=*/10, kTextsAndOffsets, [&](int64_t i, Tokens& tokens) {
        const float* logits = c.input(1).data<float>() + i * labels * 2;
        return SplitAndMerge(
            c.input(0).data<std::string>()[i], labels, c.input(2).scalar<bool>(),
            [&](int64_t index) { return logits[2 * index] > logits[2 * index + 1]; }, tokens);
      });
}

absl::Status SplitIntoBytes(KernelContext& c) {
  return OutputTokens(c, c.input(0), /*nanoseconds_per_byte=*/3,
                      {Column::kIds, Column::kSplits, Column::kStarts, Column::kEnds},
                      [&](int64_t i, Tokens& tokens) {
                        int64_t offset = 0;
                        for (const uint8_t byte : c.input(0).data<std::string>()[i]) {
                          tokens.ids.push_back(byte);
                          tokens.starts.push_back(offset);
                          tokens.ends.push_back(++offset);
                        }
                        return absl::OkStatus();
                      });
}

absl::Status SplitByOffsets(KernelContext& c) {
  ASSIGN_OR_RETURN(const Ints rows, CheckedSplits(c, 3, 1));
  RETURN_IF_ERROR(CheckRowForEachString(rows, c.input(0)));
  for (int64_t row = 0; row < c.input(0).size(); ++row) {
    const std::string& text = c.input(0).data<std::string>()[row];
    for (int64_t i = rows[row]; i < rows[row + 1]; ++i) {
      const int32_t start = c.input(1).data<int32_t>()[i], end = c.input(2).data<int32_t>()[i];
      if (start < 0 || start > end || end > std::ssize(text))
        return InvalidArgument("[%d, %d) is not within %d bytes", start, end, text.size());
      c.output(0).data<std::string>()[i].assign(text, start, end - start);
    }
  }
  std::ranges::copy(rows, c.output(1).data<int64_t>());
  return absl::OkStatus();
}

}  // namespace

void RegisterTextSplitKernels(KernelRegistry& kernels) {
  kernels.Add("TFText>WhitespaceTokenizeWithOffsetsV2", SplitAtWhitespace, Outputs::kSetByKernel);
  kernels.Add("WhitespaceTokenizeWithOffsets", SplitCodePointsAtWhitespace, Outputs::kSetByKernel);
  kernels.Add("UnicodeScriptTokenizeWithOffsets", SplitByScript, Outputs::kSetByKernel);
  kernels.Add("SplitMergeTokenizeWithOffsets", SplitByLabels, Outputs::kSetByKernel);
  kernels.Add("TokenizerFromLogits", SplitByLogits, Outputs::kSetByKernel);
  kernels.Add("TFText>ByteSplitWithOffsets", SplitIntoBytes, Outputs::kSetByKernel);
  kernels.Add("TFText>ByteSplitByOffsets", SplitByOffsets);
}

}  // namespace runnel
