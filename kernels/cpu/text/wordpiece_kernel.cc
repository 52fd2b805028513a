#include <string>

#include "absl/container/inlined_vector.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/lookup/lookup_table.h"
#include "kernels/cpu/strings/encodings.h"
#include "kernels/cpu/text/batch.h"
#include "kernels/cpu/text/family.h"

namespace runnel {
namespace {

// Cuts a word into the longest pieces that a vocabulary has, from left to right.
class Wordpiece {
 public:
  Wordpiece(const KernelContext& c, const LookupTable::IdReader& vocabulary)
      : vocabulary_(vocabulary),
        suffix_indicator_(c.attr("suffix_indicator").text()),
        unknown_token_(c.attr("unknown_token").text()),
        max_word_bytes_(c.attr("max_bytes_per_word").integer()),
        max_piece_characters_(c.attr("max_chars_per_token").integer()),
        uses_unknown_token_(c.attr("use_unknown_token").boolean()),
        splits_unknown_characters_(c.attr("split_unknown_characters").boolean()) {}

  absl::Status Tokenize(const std::string& word, Tokens& tokens) const {
    const std::string& unknown = uses_unknown_token_ ? unknown_token_ : word;
    if (std::ssize(word) > max_word_bytes_) {
      // TensorFlow Text gives the length of the token here, and not that of the word.
      tokens.Add(unknown, 0, std::ssize(unknown));
      return absl::OkStatus();
    }
    absl::InlinedVector<int64_t, 32> bounds = {0};
    for (std::string_view rest = word; !rest.empty();) {
      TakeUtf8(rest);
      bounds.push_back(rest.data() - word.data());
    }
    const int64_t first_token = tokens.size(), characters = std::ssize(bounds) - 1;
    std::string piece;
    for (int64_t begin = 0, end = 0; begin < characters; begin = end) {
      end = characters;
      if (max_piece_characters_ > 0) end = begin + std::min(end - begin, max_piece_characters_);
      if (begin > 0) piece = suffix_indicator_;
      const size_t prefix = piece.size();
      piece.append(word, bounds[begin], bounds[end] - bounds[begin]);
      for (; end > begin; --end) {
        piece.resize(prefix + bounds[end] - bounds[begin]);
        const absl::StatusOr<int64_t> id = vocabulary_.Find(piece);
        if (!id.ok()) return InvalidArgument("%s", id.status().message());
        if (*id != LookupTable::IdReader::kNoId) break;
      }
      if (end == begin) {
        if (!splits_unknown_characters_) {
          tokens.Truncate(first_token);
          tokens.Add(unknown, 0, std::ssize(word));
          break;
        }
        ++end;
        if (uses_unknown_token_) piece.replace(prefix, std::string::npos, unknown_token_);
      }
      tokens.Add(piece, bounds[begin], bounds[end]);
    }
    return absl::OkStatus();
  }

 private:
  const LookupTable::IdReader& vocabulary_;
  const std::string& suffix_indicator_;
  const std::string& unknown_token_;
  const int64_t max_word_bytes_;
  const int64_t max_piece_characters_;  // No limit unless positive.
  const bool uses_unknown_token_;
  const bool splits_unknown_characters_;
};

absl::Status Tokenize(KernelContext& c) {
  ASSIGN_OR_RETURN(const std::shared_ptr<LookupTable> table, TableNamedBy(c.input(1)));
  ASSIGN_OR_RETURN(const LookupTable::IdReader vocabulary, table->ReadIds());
  const Wordpiece wordpiece(c, vocabulary);
  const bool gives_splits = c.attr("output_row_partition_type").text() == "row_splits";
  const std::string* words = c.input(0).data<std::string>();
  return OutputTokens(
      c, c.input(0), /*nanoseconds_per_byte=*/15,
      {Column::kTexts, gives_splits ? Column::kSplits : Column::kRowLengths, Column::kStarts,
       Column::kEnds},
      [&](int64_t i, Tokens& tokens) { return wordpiece.Tokenize(words[i], tokens); });
}

}  // namespace

void RegisterWordpieceKernel(KernelRegistry& kernels) {
  kernels.Add("WordpieceTokenizeWithOffsets", Tokenize, Outputs::kSetByKernel);
}

}  // namespace runnel
