#include "kernels/cpu/text/fast_sentencepiece.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "framework/base/errors.h"

namespace runnel {
namespace {

constexpr int kVersion = 0;  // The first field of both models.

enum EncoderField : uint8_t {
  kBosId = 1,
  kEosId,
  kUnknownId,
  kUnknownScore,
  kFirstId,
  kPieces,
  kScores,
  kMergesSpaces,
  kAddsSpace,
  kEscapesSpaces,
  kRules,
  kReplacements,
};

enum DecoderField : uint8_t { kFirstDecodedId = 1, kDecodedPieces, kRemovesSpace = 5 };

absl::StatusOr<FlatTable> OpenTable(std::string_view model) {
  ASSIGN_OR_RETURN(const FlatTable table, FlatTable::Root(model));
  ASSIGN_OR_RETURN(const uint8_t version, table.Scalar<uint8_t>(kVersion));
  if (version != 0) return DamagedModel("its version");
  return table;
}

absl::StatusOr<DoubleArray> TrieAt(const FlatTable& table, int field) {
  ASSIGN_OR_RETURN(const FlatTable trie, table.Table(field));
  ASSIGN_OR_RETURN(const auto units, trie.Vector<uint32_t>(0));
  return DoubleArray(units);
}

bool IsSpace(char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; }

std::string_view UpToNul(std::string_view text) { return text.substr(0, text.find('\0')); }

// The best way found so far to spell the text up to some byte.
struct Path {
  float score = 0;
  int64_t last_id = -1;
  int64_t last_start = -1;  // Negative until there is a way.
};

}  // namespace

absl::StatusOr<FastSentencepieceEncoder> FastSentencepieceEncoder::Open(std::string_view model) {
  ASSIGN_OR_RETURN(const FlatTable table, OpenTable(model));
  FastSentencepieceEncoder result;
  ASSIGN_OR_RETURN(result.pieces_, TrieAt(table, kPieces));
  ASSIGN_OR_RETURN(result.scores_, table.Vector<float>(kScores));
  if (result.scores_.empty()) return DamagedModel("its vocabulary");
  ASSIGN_OR_RETURN(result.rules_, TrieAt(table, kRules));
  ASSIGN_OR_RETURN(result.replacements_, table.Bytes(kReplacements));
  ASSIGN_OR_RETURN(result.bos_id_, table.Scalar<int32_t>(kBosId));
  ASSIGN_OR_RETURN(result.eos_id_, table.Scalar<int32_t>(kEosId));
  ASSIGN_OR_RETURN(result.unknown_id_, table.Scalar<int32_t>(kUnknownId, -1));
  ASSIGN_OR_RETURN(result.first_id_, table.Scalar<int32_t>(kFirstId));
  ASSIGN_OR_RETURN(result.unknown_score_, table.Scalar<float>(kUnknownScore));
  ASSIGN_OR_RETURN(result.merges_spaces_, table.Scalar<uint8_t>(kMergesSpaces));
  ASSIGN_OR_RETURN(result.adds_space_, table.Scalar<uint8_t>(kAddsSpace));
  ASSIGN_OR_RETURN(result.escapes_spaces_, table.Scalar<uint8_t>(kEscapesSpaces));
  return result;
}

absl::StatusOr<std::string> FastSentencepieceEncoder::Normalize(std::string_view text) const {
  const std::string source = absl::StrCat(adds_space_ && !text.empty() ? " " : "", text);
  std::string replaced;
  for (std::string_view rest = source; !rest.empty();) {
    size_t offset = 0, length = 0;
    rules_.ForEachPrefix(rest, [&](uint32_t value, size_t size) { offset = value, length = size; });
    if (offset > replacements_.size()) return DamagedModel("a replacement");
    replaced += length == 0 ? rest.substr(0, 1) : UpToNul(replacements_.substr(offset));
    rest.remove_prefix(std::max<size_t>(length, 1));
  }
  std::string result;
  for (size_t begin = 0, end = 0; begin < replaced.size(); begin = end) {
    end = begin + 1;
    if (!IsSpace(replaced[begin])) {
      result += replaced[begin];
      continue;
    }
    while (merges_spaces_ && end < replaced.size() && IsSpace(replaced[end])) ++end;
    if (merges_spaces_ && end == replaced.size()) break;
    if (escapes_spaces_) {
      result += "\u2581";
    } else {
      result += end == begin + 1 ? replaced[begin] : ' ';
    }
  }
  return result;
}

// Viterbi's search for the pieces with the highest total score. Any byte may be unknown, and a run
// of unknown bytes is one token.
absl::Status FastSentencepieceEncoder::Encode(std::string_view text, SentenceOptions options,
                                              std::vector<int64_t>& ids) const {
  ASSIGN_OR_RETURN(const std::string normalized, Normalize(text));
  std::vector<Path> best(normalized.size() + 1);
  bool is_damaged = false;
  for (int64_t start = 0; start < std::ssize(normalized); ++start) {
    const Path from = best[start];
    if (start > 0 && from.last_start < 0) continue;
    const auto offer = [&](size_t length, const Path& path) {
      Path& known = best[start + length];
      if (known.last_start < 0 || known.score < path.score) known = path;
    };
    if (unknown_id_ >= 0) {
      offer(1, {from.score + unknown_score_, unknown_id_,
                from.last_id == unknown_id_ ? from.last_start : start});
    }
    pieces_.ForEachPrefix(std::string_view(normalized).substr(start),
                          [&](uint32_t id, size_t size) {
                            is_damaged |= id >= scores_.size();
                            if (!is_damaged) offer(size, {from.score + scores_[id], id, start});
                          });
  }
  if (is_damaged) return DamagedModel("its trie");
  const int64_t first = std::ssize(ids);
  if (options.add_eos) ids.push_back(eos_id_);
  for (const Path* path = &best.back(); path->last_start >= 0; path = &best[path->last_start])
    ids.push_back(path->last_id + (path->last_id == unknown_id_ ? 0 : first_id_));
  if (options.add_bos) ids.push_back(bos_id_);
  if (!options.reverse) std::reverse(ids.begin() + first, ids.end());
  return absl::OkStatus();
}

absl::StatusOr<FastSentencepieceDecoder> FastSentencepieceDecoder::Open(std::string_view model) {
  ASSIGN_OR_RETURN(const FlatTable table, OpenTable(model));
  FastSentencepieceDecoder result(table);
  ASSIGN_OR_RETURN(result.first_id_, table.Scalar<int32_t>(kFirstDecodedId));
  ASSIGN_OR_RETURN(result.removes_space_, table.Scalar<uint8_t>(kRemovesSpace));
  return result;
}

absl::StatusOr<std::string> FastSentencepieceDecoder::Detokenize(
    std::span<const int32_t> ids) const {
  std::string text;
  for (size_t i = 0; i < ids.size(); ++i) {
    absl::StatusOr<std::string_view> piece =
        table_.TokenAt(kDecodedPieces, int64_t{ids[i]} - first_id_);
    // This is the code that TensorFlow Text gives for an id outside the vocabulary.
    if (!piece.ok()) return absl::InternalError(piece.status().message());
    if (i == 0 && removes_space_) absl::ConsumePrefix(&*piece, " ");
    text += UpToNul(*piece);
  }
  return text;
}

}  // namespace runnel
