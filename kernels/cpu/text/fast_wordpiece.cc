#include "kernels/cpu/text/fast_wordpiece.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "framework/base/errors.h"
#include "kernels/cpu/strings/encodings.h"
#include "kernels/cpu/strings/unicode_version.h"
#include "unicode/uchar.h"

namespace runnel {
namespace {

enum Field : uint8_t {
  kTrie,
  kFailures,
  kPops,
  kSuffixRoot,
  kMaxWordBytes,
  kSuffixIndicator,
  kUnknownToken,
  kUnknownId,
  kTokensOfIndicator,
  kAfterPunctuation,
  kSplitsWords,
  kCanDetokenize,
  kVocabulary,
  kIsSuffix,
};

constexpr uint32_t kNoNode = 0xffffffff;

// A token is packed as a bit for suffixes, 22 bits of id, and 8 of its length less one.
int32_t IdOf(uint32_t token) { return static_cast<int32_t>(token >> 8 & 0x3fffff); }
size_t LengthOf(uint32_t token) { return (token & 0xff) + 1; }
bool IsSuffix(uint32_t token) { return token >> 30 != 0; }

bool IsSpace(int32_t code) { return code == ' ' || u_isUWhiteSpace(code); }

// BERT makes a word of each punctuation mark and each CJK ideograph.
bool StandsAlone(int32_t code) {
  if (code < 0x80) return code >= 0 && absl::ascii_ispunct(code);
  constexpr std::pair<int32_t, int32_t> kIdeographs[] = {{0x3400, 0x4dbf},   {0x4e00, 0x9fff},
                                                         {0xf900, 0xfaff},   {0x20000, 0x2a6df},
                                                         {0x2a700, 0x2ceaf}, {0x2f800, 0x2fa1f}};
  for (const auto& [first, last] : kIdeographs) {
    if (code >= first && code <= last) return true;
  }
  return u_ispunct(code) && !IsNewerThan(UnicodeVersion::kOfTextLibrary, code);
}

}  // namespace

// The matching of one word, which begins at byte `start` of a text.
class FastWordpiece::Word {
 public:
  Word(const FastWordpiece& model, std::string_view text, size_t start, Tokens& tokens,
       size_t& settled)
      : model_(model),
        text_(text),
        start_(start),
        emitted_(start),
        tokens_(tokens),
        settled_(settled) {}

  // Returns false if no tokens spell the word with `bytes` added.
  bool Extend(std::string_view bytes) {
    while (!model_.trie_.Walk(node_, bytes)) {
      if (!FollowFailure()) return false;
    }
    return true;
  }

  // Emits what has been matched but is still pending, for a word that ends before byte `end`.
  void Finish(size_t end) {
    // With an empty suffix indicator, a word may end at the root. TensorFlow Text then leaves its
    // tokens unsettled, and a later unknown word replaces them too.
    if (node_ == DoubleArray::kRoot) return;
    if (node_ == model_.suffix_root_ && tokens_.ids.size() == settled_) {
      const std::span<const uint32_t> known = model_.tokens_of_indicator_;
      if (known.size() == 1 && IdOf(known[0]) == model_.unknown_id_) return MakeUnknown(end);
      for (const uint32_t token : known) Emit(token);
    }
    while (node_ != model_.suffix_root_ && node_ != model_.after_punctuation_) {
      if (!FollowFailure()) return MakeUnknown(end);
    }
    settled_ = tokens_.ids.size();
  }

  // Replaces the word's tokens with the unknown one.
  void MakeUnknown(size_t end) {
    tokens_.Truncate(settled_);
    tokens_.ids.push_back(model_.unknown_id_);
    tokens_.Add(model_.unknown_token_, start_, end);
    ++settled_;
  }

  absl::Status status() const { return is_damaged_ ? DamagedModel("its trie") : absl::OkStatus(); }

 private:
  // Each link emits at least one byte of the text, so a cycle of links ends as damage.
  bool FollowFailure() {
    is_damaged_ |= node_ >= model_.failures_.size() / 2;
    if (is_damaged_) return false;
    const uint32_t link = model_.failures_[size_t{2} * node_];
    if (const std::optional<uint32_t> token = model_.trie_.ValueOf(node_)) {
      Emit(*token);
    } else {
      if (link == kNoNode) return false;
      const uint32_t run = model_.failures_[size_t{2} * node_ + 1];
      const size_t first = run >> 8, count = (run & 0xff) + 1;
      is_damaged_ |= first + count > model_.pops_.size();
      for (size_t i = 0; i < count && !is_damaged_; ++i) Emit(model_.pops_[first + i]);
    }
    node_ = link;
    return !is_damaged_;
  }

  void Emit(uint32_t token) {
    const bool is_first = emitted_ == start_;
    const std::string_view indicator = model_.suffix_indicator_;
    // A suffix can come first only in a word that itself begins with the indicator.
    const size_t length = LengthOf(token) + (is_first && IsSuffix(token) ? indicator.size() : 0);
    is_damaged_ |= length > text_.size() - emitted_;
    if (is_damaged_) return;
    const std::string_view piece =
        IdOf(token) == model_.unknown_id_ ? model_.unknown_token_ : text_.substr(emitted_, length);
    tokens_.ids.push_back(IdOf(token));
    tokens_.Add(is_first ? piece : indicator, emitted_, emitted_ + length);
    if (!is_first) tokens_.texts.back() += piece;
    emitted_ += length;
  }

  const FastWordpiece& model_;
  const std::string_view text_;
  const size_t start_;
  size_t emitted_;  // The end of the last token.
  Tokens& tokens_;
  size_t& settled_;  // How many of the tokens belong to words that are finished.
  uint32_t node_ = DoubleArray::kRoot;
  bool is_damaged_ = false;
};

absl::StatusOr<FastWordpiece> FastWordpiece::Open(std::string_view model) {
  ASSIGN_OR_RETURN(const FlatTable table, FlatTable::Root(model));
  FastWordpiece result(table);
  ASSIGN_OR_RETURN(const auto units, table.Vector<uint32_t>(kTrie));
  if (units.empty()) return DamagedModel("its trie");
  result.trie_ = DoubleArray(units);
  ASSIGN_OR_RETURN(result.failures_, table.Vector<uint32_t>(kFailures, /*width=*/2));
  ASSIGN_OR_RETURN(result.pops_, table.Vector<uint32_t>(kPops));
  ASSIGN_OR_RETURN(result.tokens_of_indicator_, table.Vector<uint32_t>(kTokensOfIndicator));
  ASSIGN_OR_RETURN(result.suffix_indicator_, table.Bytes(kSuffixIndicator));
  ASSIGN_OR_RETURN(result.unknown_token_, table.Bytes(kUnknownToken));
  ASSIGN_OR_RETURN(result.suffix_root_, table.Scalar<uint32_t>(kSuffixRoot));
  ASSIGN_OR_RETURN(result.after_punctuation_, table.Scalar<uint32_t>(kAfterPunctuation));
  ASSIGN_OR_RETURN(result.unknown_id_, table.Scalar<int32_t>(kUnknownId));
  ASSIGN_OR_RETURN(result.max_word_bytes_, table.Scalar<int32_t>(kMaxWordBytes));
  ASSIGN_OR_RETURN(result.splits_words_, table.Scalar<uint8_t>(kSplitsWords));
  return result;
}

absl::Status FastWordpiece::Tokenize(std::string_view text, Tokens& tokens) const {
  return splits_words_ ? TokenizeWords(text, tokens) : TokenizeWord(text, tokens);
}

absl::Status FastWordpiece::TokenizeWord(std::string_view text, Tokens& tokens) const {
  size_t settled = tokens.ids.size();
  Word word(*this, text, 0, tokens, settled);
  bool matches = text.size() <= static_cast<size_t>(max_word_bytes_);
  for (size_t i = 0; matches && i < text.size(); ++i) matches = word.Extend({&text[i], 1});
  matches ? word.Finish(text.size()) : word.MakeUnknown(text.size());
  return word.status();
}

// The trie itself stops at the end of a word, since no token has a space or goes past punctuation.
// So characters are classified only where a match fails.
absl::Status FastWordpiece::TokenizeWords(std::string_view text, Tokens& tokens) const {
  size_t position = 0, next = 0, settled = tokens.ids.size();
  int32_t code = 0, previous = 0;
  const auto peek = [&] {
    std::string_view rest = {&text[position], text.size() - position};
    previous = std::exchange(code, TakeUtf8(rest));
    next = text.size() - rest.size();
  };
  while (position < text.size()) {
    const size_t start = position;
    Word word(*this, text, start, tokens, settled);
    for (; position < text.size(); position = next) {
      peek();
      if (std::cmp_greater(next - start, max_word_bytes_)) break;
      if (!word.Extend({&text[position], next - position})) break;
    }
    const bool at_space = position < text.size() && IsSpace(code);
    if (position == text.size() || at_space || StandsAlone(code) || StandsAlone(previous)) {
      word.Finish(position);
      if (at_space) {
        position = next;
      } else if (position == start) {
        word.MakeUnknown(position = next);
      }
    } else {
      for (position = next; position < text.size(); position = next) {
        peek();
        if (IsSpace(code) || StandsAlone(code)) break;
      }
      word.MakeUnknown(position);
      if (IsSpace(code)) position = next;
    }
    RETURN_IF_ERROR(word.status());
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> FastWordpiece::Detokenize(std::span<const int32_t> ids) const {
  ASSIGN_OR_RETURN(const bool can_detokenize, table_.Scalar<uint8_t>(kCanDetokenize));
  if (!can_detokenize)
    return FailedPrecondition("the tokenizer must be made with support_detokenization=True");
  ASSIGN_OR_RETURN(const std::string_view is_suffix, table_.Bytes(kIsSuffix));
  std::string text;
  for (size_t i = 0; i < ids.size(); ++i) {
    ASSIGN_OR_RETURN(const std::string_view token, table_.TokenAt(kVocabulary, ids[i]));
    if (ids[i] >= std::ssize(is_suffix)) return DamagedModel("its vocabulary");
    if (i == 0 && is_suffix[ids[i]] != 0) text += suffix_indicator_;
    if (i > 0 && is_suffix[ids[i]] == 0) text += ' ';
    text += token;
  }
  return text;
}

}  // namespace runnel
