#include "kernels/cpu/text/sentencepiece_model.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "framework/base/errors.h"
#include "framework/proto/sentencepiece.pb.h"
#include "kernels/cpu/text/double_array.h"
#include "kernels/cpu/text/flat_table.h"

// Every version of the library exports this, but the older one of a cross build has no header for
// it.
namespace sentencepiece::logging {
void SetMinLogLevel(int level);
}  // namespace sentencepiece::logging

namespace runnel {
namespace {

absl::Status ToStatus(const sentencepiece::util::Status& status) {
  if (status.ok()) return absl::OkStatus();
  return {static_cast<absl::StatusCode>(status.code()),
          absl::StrCat("SentencePiece: ", status.message())};
}

// The library walks the trie of normalization rules with no check of bounds, and has room for 32
// matches at one place. The rules are the trie's size, the trie, and the replacements.
bool AreSafeRules(std::string_view rules) {
  constexpr int kMaxMatches = 32, kMaxPasses = 256;
  if (rules.empty()) return true;
  uint32_t trie_bytes = 0;
  if (rules.size() <= sizeof(trie_bytes) || rules.back() != '\0') return false;
  std::memcpy(&trie_bytes, rules.data(), sizeof(trie_bytes));
  rules.remove_prefix(sizeof(trie_bytes));
  if (trie_bytes < sizeof(uint32_t) || trie_bytes >= rules.size()) return false;
  std::vector<uint32_t> units(trie_bytes / sizeof(uint32_t));
  std::memcpy(units.data(), rules.data(), units.size() * sizeof(uint32_t));
  const DoubleArray trie(units);

  // For each base that a walk can reach, the most matches on the way there. Nodes share bases.
  std::vector<int8_t> matches(units.size(), -1);
  const auto is_inside = [&](uint32_t base) { return (base | 0xff) < units.size(); };
  if (!is_inside(trie.BaseOf(DoubleArray::kRoot))) return false;
  matches[trie.BaseOf(DoubleArray::kRoot)] = 0;
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    bool has_changed = false;
    for (uint32_t node = 0; node < units.size(); ++node) {
      const uint32_t parent = node ^ trie.LabelOf(node), base = trie.BaseOf(node);
      if (parent >= units.size() || matches[parent] < 0) continue;
      const std::optional<uint32_t> value = trie.ValueOf(node);
      const int count = matches[parent] + (value.has_value() ? 1 : 0);
      if (!is_inside(base) || count > kMaxMatches || value >= rules.size() - trie_bytes)
        return false;
      has_changed |= count > matches[base];
      matches[base] = std::max(matches[base], static_cast<int8_t>(count));
    }
    if (!has_changed) return true;
  }
  return false;
}

}  // namespace

absl::Status SentencepieceModel::Load(std::string_view serialized) {
  if (serialized.empty()) return InvalidArgument("the SentencePiece model is empty");
  proto::SentencepieceModel model;
  // This is the code that TensorFlow Text gives.
  if (!model.ParseFromString(serialized))
    return absl::InternalError(DamagedModel("its ModelProto").message());
  if (!AreSafeRules(model.normalizer_spec().precompiled_charsmap()) ||
      !AreSafeRules(model.denormalizer_spec().precompiled_charsmap()))
    return DamagedModel("a rule of normalization");
  for (const auto& piece : model.pieces()) {
    // The library builds tries of C strings, and its searches assume that scores are ordered.
    if (piece.piece().find('\0') != std::string::npos || !std::isfinite(piece.score()))
      return DamagedModel("a piece");
  }
  // The library would log to the host's standard error. Its highest level is 3.
  static const bool kIsSilent [[maybe_unused]] = (sentencepiece::logging::SetMinLogLevel(4), true);
  bos_piece_ = model.trainer_spec().bos_piece();
  eos_piece_ = model.trainer_spec().eos_piece();
  adds_dummy_prefix_ = model.normalizer_spec().add_dummy_prefix();
  return ToStatus(processor_.LoadFromSerializedProto(serialized));
}

absl::Status SentencepieceModel::Check(SentenceOptions options) const {
  for (const auto& [is_wanted, piece] :
       {std::pair(options.add_bos, &bos_piece_), std::pair(options.add_eos, &eos_piece_)}) {
    if (is_wanted && processor_.IsUnknown(IdOf(*piece)))
      return Internal("the SentencePiece model has no piece '%s' to add", *piece);
  }
  return absl::OkStatus();
}

// The library's own options would change a processor that the threads share.
void SentencepieceModel::AddRow(const sentencepiece::ImmutableSentencePieceText& row,
                                SentenceOptions options, Tokens& tokens) const {
  const int64_t first = tokens.size();
  const auto add_marker = [&](const std::string& piece) {
    tokens.ids.push_back(IdOf(piece));
    tokens.Add(piece, 0, 0);
  };
  if (options.add_bos) add_marker(bos_piece_);
  for (const auto& piece : row.pieces()) {
    tokens.ids.push_back(piece.id());
    tokens.Add(piece.piece(), piece.begin(), piece.end());
  }
  if (options.add_eos) add_marker(eos_piece_);
  if (!options.reverse) return;
  std::reverse(tokens.texts.begin() + first, tokens.texts.end());
  for (std::vector<int64_t>* column : {&tokens.ids, &tokens.starts, &tokens.ends})
    std::reverse(column->begin() + first, column->end());
}

absl::Status SentencepieceModel::Encode(std::string_view text, Search search,
                                        SentenceOptions options, Tokens& tokens) const {
  if (search.gives_nbest) {
    sentencepiece::ImmutableNBestSentencePieceText rows;
    RETURN_IF_ERROR(
        ToStatus(processor_.NBestEncode(text, search.nbest_size, rows.mutable_proto())));
    for (int i = 0; std::cmp_less(i, rows.nbests_size()); ++i) {
      if (i > 0) tokens.EndRow();
      AddRow(rows.nbests(i), options, tokens);
    }
    return absl::OkStatus();
  }
  // Allocating a message for each piece takes a fifth of the time, so a thread keeps those of short
  // texts. The library clears them before it encodes.
  constexpr size_t kMostReusedBytes = 16 << 10;
  thread_local sentencepiece::ImmutableSentencePieceText reused;
  sentencepiece::ImmutableSentencePieceText fresh;
  auto& row = text.size() <= kMostReusedBytes ? reused : fresh;
  RETURN_IF_ERROR(ToStatus(
      search.nbest_size == 0 || search.nbest_size == 1
          ? processor_.Encode(text, row.mutable_proto())
          : processor_.SampleEncode(text, search.nbest_size, search.alpha, row.mutable_proto())));
  AddRow(row, options, tokens);
  return absl::OkStatus();
}

absl::StatusOr<std::string> SentencepieceModel::Decode(std::vector<std::string_view> pieces) const {
  // TensorFlow Text's older SentencePiece drops every leading space, where this one may drop one.
  if (adds_dummy_prefix_) {
    const auto is_blank = [&](std::string_view piece) {
      const int32_t id = IdOf(piece);
      return processor_.IsControl(id) || (piece == "\u2581" && !processor_.IsUnknown(id));
    };
    pieces.erase(pieces.begin(), std::ranges::find_if_not(pieces, is_blank));
  }
  std::string text;
  RETURN_IF_ERROR(ToStatus(processor_.Decode(pieces, &text)));
  return text;
}

absl::StatusOr<std::string_view> SentencepieceModel::PieceOf(int32_t id) const {
  if (id >= 0 && id < size()) return processor_.IdToPiece(id);
  return absl::OutOfRangeError(
      absl::StrFormat("id %d is outside the vocabulary of %d pieces", id, size()));
}

}  // namespace runnel
