#include "kernels/cpu/text/phrase_tokenizer.h"

#include <algorithm>
#include <random>

#include "framework/base/errors.h"
#include "kernels/cpu/text/whitespace.h"

namespace runnel {
namespace {

enum Field : uint8_t {
  kStopPercent,
  kUnknownToken,
  kUnknownId,
  kCanDetokenize,
  kVocabulary,
  kPhrases,
  kWhitespace,
  kSplitsEndings,
};

// The length of the punctuation mark or contraction that ends `word`, or 0.
size_t EndingLength(std::string_view word) {
  for (const std::string_view ending :
       {".", ",", "!", "?", "'d", "'ll", "'m", "'re", "'s", "'t", "'ve"}) {
    if (word.ends_with(ending)) return ending.size();
  }
  return 0;
}

bool Happens(int32_t percent) {
  thread_local std::minstd_rand random(std::random_device{}());
  return std::uniform_int_distribution(0, 99)(random) < percent;
}

}  // namespace

absl::StatusOr<PhraseTokenizer> PhraseTokenizer::Open(std::string_view model) {
  ASSIGN_OR_RETURN(const FlatTable table, FlatTable::Root(model));
  PhraseTokenizer result(table);
  ASSIGN_OR_RETURN(const FlatTable trie, table.Table(kPhrases));
  ASSIGN_OR_RETURN(const auto units, trie.Vector<uint32_t>(0));
  if (units.empty()) return DamagedModel("its trie");
  result.phrases_ = DoubleArray(units);
  ASSIGN_OR_RETURN(result.whitespace_, table.Bytes(kWhitespace));
  ASSIGN_OR_RETURN(result.unknown_token_, table.Bytes(kUnknownToken));
  ASSIGN_OR_RETURN(result.unknown_id_, table.Scalar<int32_t>(kUnknownId));
  ASSIGN_OR_RETURN(result.stop_percent_, table.Scalar<int32_t>(kStopPercent));
  ASSIGN_OR_RETURN(result.splits_endings_, table.Scalar<uint8_t>(kSplitsEndings));
  return result;
}

std::string PhraseTokenizer::WithSingleSpaces(std::string_view text) const {
  std::string result;
  ForEachWord(text, whitespace_, [&](int64_t start, int64_t end) {
    const std::string_view word = text.substr(start, end - start);
    if (!result.empty()) result += ' ';
    result += word;
    const size_t ending = splits_endings_ ? EndingLength(word) : 0;
    if (ending > 0) result.insert(result.size() - ending, " ");
  });
  return result;
}

absl::Status PhraseTokenizer::Tokenize(std::string_view text, Tokens& tokens) const {
  const std::string words = WithSingleSpaces(text);
  for (std::string_view rest = words; !rest.empty();) {
    size_t length = 0;
    int64_t id = unknown_id_;
    bool has_stopped = false;
    phrases_.ForEachPrefix(rest, [&](uint32_t value, size_t size) {
      if (has_stopped || (size < rest.size() && rest[size] != ' ')) return;
      id = value;
      length = size;
      has_stopped = stop_percent_ > 0 && Happens(stop_percent_);
    });
    tokens.ids.push_back(id);
    tokens.texts.emplace_back(length > 0 ? rest.substr(0, length) : unknown_token_);
    rest.remove_prefix(std::min(length > 0 ? length : rest.find(' '), rest.size() - 1) + 1);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> PhraseTokenizer::Detokenize(std::span<const int32_t> ids) const {
  ASSIGN_OR_RETURN(const bool can_detokenize, table_.Scalar<uint8_t>(kCanDetokenize));
  if (!can_detokenize)
    return FailedPrecondition("the tokenizer must be made with support_detokenization=True");
  std::string text;
  for (size_t i = 0; i < ids.size(); ++i) {
    ASSIGN_OR_RETURN(const std::string_view token, table_.TokenAt(kVocabulary, ids[i]));
    const bool is_ending = !token.empty() && EndingLength(token) == token.size();
    if (splits_endings_ ? !text.empty() && !is_ending : i > 0) text += ' ';
    text += token;
  }
  return text;
}

}  // namespace runnel
