#include "kernels/cpu/text/sentencepiece_model.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "framework/base/errors.h"
#include "kernels/cpu/text/double_array.h"
#include "kernels/cpu/text/flat_table.h"
#include "sentencepiece.pb.h"
#include "sentencepiece_model.pb.h"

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
  auto proto = std::make_unique<sentencepiece::ModelProto>();
  // This is the code that TensorFlow Text gives.
  if (!proto->ParseFromString(serialized))
    return absl::InternalError(DamagedModel("its ModelProto").message());
  if (!AreSafeRules(proto->normalizer_spec().precompiled_charsmap()) ||
      !AreSafeRules(proto->denormalizer_spec().precompiled_charsmap()))
    return DamagedModel("a rule of normalization");
  for (const auto& piece : proto->pieces()) {
    // The library builds tries of C strings, and its searches assume that scores are ordered.
    if (piece.piece().find('\0') != std::string::npos || !std::isfinite(piece.score()))
      return DamagedModel("a piece");
  }
  // The library would log to the host's standard error. Its highest level is 3.
  static const bool kIsSilent [[maybe_unused]] = (sentencepiece::SetMinLogLevel(4), true);
  return ToStatus(processor_.Load(std::move(proto)));
}

absl::Status SentencepieceModel::Check(SentenceOptions options) const {
  const sentencepiece::TrainerSpec& spec = processor_.model_proto().trainer_spec();
  for (const auto& [is_wanted, piece] : {std::pair(options.add_bos, &spec.bos_piece()),
                                         std::pair(options.add_eos, &spec.eos_piece())}) {
    if (is_wanted && processor_.IsUnknown(IdOf(*piece)))
      return Internal("the SentencePiece model has no piece '%s' to add", *piece);
  }
  return absl::OkStatus();
}

// The library's own options would change a processor that the threads share.
void SentencepieceModel::AddRow(const sentencepiece::SentencePieceText& row,
                                SentenceOptions options, Tokens& tokens) const {
  const sentencepiece::TrainerSpec& spec = processor_.model_proto().trainer_spec();
  const int64_t first = tokens.size();
  const auto add_marker = [&](const std::string& piece) {
    tokens.ids.push_back(IdOf(piece));
    tokens.Add(piece, 0, 0);
  };
  if (options.add_bos) add_marker(spec.bos_piece());
  for (const auto& piece : row.pieces()) {
    tokens.ids.push_back(piece.id());
    tokens.Add(piece.piece(), piece.begin(), piece.end());
  }
  if (options.add_eos) add_marker(spec.eos_piece());
  if (!options.reverse) return;
  std::reverse(tokens.texts.begin() + first, tokens.texts.end());
  for (std::vector<int64_t>* column : {&tokens.ids, &tokens.starts, &tokens.ends})
    std::reverse(column->begin() + first, column->end());
}

absl::Status SentencepieceModel::Encode(std::string_view text, Search search,
                                        SentenceOptions options, Tokens& tokens) const {
  google::protobuf::Arena arena;
  if (search.gives_nbest) {
    auto* rows = google::protobuf::Arena::Create<sentencepiece::NBestSentencePieceText>(&arena);
    RETURN_IF_ERROR(ToStatus(processor_.NBestEncode(text, search.nbest_size, rows)));
    for (int i = 0; i < rows->nbests_size(); ++i) {
      if (i > 0) tokens.EndRow();
      AddRow(rows->nbests(i), options, tokens);
    }
    return absl::OkStatus();
  }
  auto* row = google::protobuf::Arena::Create<sentencepiece::SentencePieceText>(&arena);
  RETURN_IF_ERROR(
      ToStatus(search.nbest_size == 0 || search.nbest_size == 1
                   ? processor_.Encode(text, row)
                   : processor_.SampleEncode(text, search.nbest_size, search.alpha, row)));
  AddRow(*row, options, tokens);
  return absl::OkStatus();
}

absl::StatusOr<std::string> SentencepieceModel::Decode(std::vector<std::string_view> pieces) const {
  // TensorFlow Text's older SentencePiece drops every leading space, where this one may drop one.
  if (processor_.model_proto().normalizer_spec().add_dummy_prefix()) {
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
