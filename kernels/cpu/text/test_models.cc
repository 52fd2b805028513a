#include "kernels/cpu/text/test_models.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "flatbuffers/flatbuffer_builder.h"
#include "framework/proto/sentencepiece.pb.h"

namespace runnel {
namespace {

using Entries = std::map<std::string, uint32_t>;

// A double array, in which each node takes the first base where its children and value fit.
struct Trie {
  explicit Trie(const Entries& entries) {
    std::map<std::string, std::vector<uint8_t>> labels = {{"", {}}};
    for (const auto& [key, value] : entries) {
      for (size_t i = 0; i < key.size(); ++i) labels[key.substr(0, i)].push_back(key[i]);
      labels[key].push_back(0);
    }
    uint32_t base = 0;
    for (const auto& [prefix, children] : labels) {
      const auto is_free = [&](uint8_t label) {
        return (base ^ label) != 0 && units[base ^ label] == kUnused;
      };
      do units.resize((++base | 0xff) + 1, kUnused);
      while (!std::ranges::all_of(children, is_free));
      const uint32_t node = nodes[prefix];
      units[node] = (units[node] & 0xff) | (node ^ base) << 10;
      for (const uint8_t label : children) {
        if (label == 0) {
          units[node] |= 0x100;
          units[base] = 0x80000000 | entries.at(prefix);
        } else {
          units[base ^ label] = label;
          nodes[prefix + static_cast<char>(label)] = base ^ label;
        }
      }
    }
  }

  static constexpr uint32_t kUnused = 0xffffff00;
  std::vector<uint32_t> units;
  Entries nodes;  // For each prefix of a key.
};

// Writes a table's fields, which are numbered as in its schema.
class TableWriter {
 public:
  template <typename T>
  TableWriter& Scalar(int field, T value) {
    fields_.push_back([=, this] { builder_.AddElement(SlotOf(field), value); });
    return *this;
  }
  template <typename T>
  TableWriter& Vector(int field, const std::vector<T>& values) {
    return Offset(field, builder_.CreateVector(values).Union());
  }
  TableWriter& Pairs(int field, const std::vector<std::array<uint32_t, 2>>& values) {
    return Offset(field, builder_.CreateVectorOfStructs(values).Union());
  }
  TableWriter& String(int field, const std::string& text) {
    return Offset(field, builder_.CreateString(text).Union());
  }
  TableWriter& Strings(int field, const std::vector<std::string>& texts) {
    return Offset(field, builder_.CreateVectorOfStrings(texts).Union());
  }
  TableWriter& TrieTable(int field, const Entries& entries) {
    const auto units = builder_.CreateVector(Trie(entries).units);
    const flatbuffers::uoffset_t start = builder_.StartTable();
    builder_.AddOffset(SlotOf(0), units);
    return Offset(field, builder_.EndTable(start));
  }

  std::string Finish() {
    const flatbuffers::uoffset_t start = builder_.StartTable();
    for (const auto& add : fields_) add();
    builder_.Finish(flatbuffers::Offset<void>(builder_.EndTable(start)));
    return {reinterpret_cast<const char*>(builder_.GetBufferPointer()), builder_.GetSize()};
  }

 private:
  static flatbuffers::voffset_t SlotOf(int field) { return flatbuffers::FieldIndexToOffset(field); }

  TableWriter& Offset(int field, flatbuffers::Offset<void> offset) {
    fields_.push_back([=, this] { builder_.AddOffset(SlotOf(field), offset); });
    return *this;
  }

  flatbuffers::FlatBufferBuilder builder_;
  std::vector<std::function<void()>> fields_;
};

Entries Numbered(const std::vector<std::string>& keys) {
  Entries entries;
  for (uint32_t id = 0; const std::string& key : keys) entries[key] = id++;
  return entries;
}

std::vector<std::string> Pieces() {
  return {"<unk>", "<s>", "</s>", "▁", "▁a", "▁ab", "a", "b", "ba"};
}
std::vector<float> Scores() { return {0, 0, 0, -3, -2, -4, -3, -3.5, -1}; }

}  // namespace

std::string FastWordpieceModel(const std::vector<std::string>& vocabulary, bool splits_words) {
  constexpr uint32_t kNoNode = 0xffffffff;
  Entries tokens;
  std::vector<std::string> stems;
  std::vector<uint8_t> is_suffix;
  for (const std::string& token : vocabulary) {
    const uint32_t suffix = is_suffix.emplace_back(token.starts_with("##"));
    const uint32_t id = stems.size(), length = stems.emplace_back(token.substr(2 * suffix)).size();
    tokens[token] = suffix << 30 | id << 8 | (length - 1);
  }
  Entries keys = tokens;
  keys.insert({{"##\1", 0}, {"\1\1", 0}});  // These make the two special nodes.
  const Trie trie(keys);

  // A node's link is where matching stands once the longest tokens are taken off its front.
  std::vector<std::array<uint32_t, 2>> failures(trie.units.size(), {kNoNode, kNoNode});
  std::vector<uint32_t> pops;
  for (const auto& [prefix, node] : trie.nodes) {
    const uint32_t first = pops.size();
    for (std::string rest = prefix; failures[node][0] == kNoNode;) {
      size_t length = rest.size();
      while (length > 0 && !tokens.contains(rest.substr(0, length))) --length;
      if (length == 0) break;
      pops.push_back(tokens.at(rest.substr(0, length)));
      const bool stands_alone = splits_words && rest.size() == 1 && absl::ascii_ispunct(rest[0]);
      rest = stands_alone ? "\1" : "##" + rest.substr(length);
      const uint32_t count = pops.size() - first;
      if (trie.nodes.contains(rest))
        failures[node] = {trie.nodes.at(rest), first << 8 | (count - 1)};
    }
  }
  return TableWriter()
      .Vector(0, trie.units)
      .Pairs(1, failures)
      .Vector(2, pops)
      .Scalar(3, trie.nodes.at("##"))
      .Scalar(4, 100)
      .String(5, "##")
      .String(6, vocabulary[0])
      .Vector<uint32_t>(8, {0})
      .Scalar(9, trie.nodes.at("\1"))
      .Scalar<uint8_t>(10, splits_words)
      .Scalar<uint8_t>(11, true)
      .Strings(12, stems)
      .Vector(13, is_suffix)
      .Finish();
}

std::string FastNormalizerModel() {
  const auto entry = [](uint32_t offset, uint32_t length) {
    return 1 << 30 | offset << 6 | length;
  };
  return TableWriter()
      .Vector(1, Trie({{"A", entry(0, 1)}, {"é", entry(1, 1)}, {"~", entry(0, 0)}}).units)
      .Scalar(2, entry(2, 1))
      .String(3, "ae ")
      .Finish();
}

std::string PhraseModel() {
  const std::vector<std::string> phrases = {"<UNK>", "new", "new york", "york", "'s"};
  return TableWriter()
      .String(1, phrases[0])
      .Scalar<uint8_t>(3, true)
      .Strings(4, phrases)
      .TrieTable(5, Numbered(phrases))
      .String(6, std::string("\0\0\0\0\1", 5))
      .Scalar<uint8_t>(7, true)
      .Finish();
}

std::string SentencepieceProto() {
  using Piece = proto::SentencepieceModel::Piece;
  proto::SentencepieceModel model;
  for (int id = 0; const std::string& text : Pieces()) {
    Piece& piece = *model.add_pieces();
    piece.set_piece(text);
    piece.set_type(id == 0 ? Piece::UNKNOWN : id < 3 ? Piece::CONTROL : Piece::NORMAL);
    piece.set_score(Scores()[id++]);
  }
  std::vector<uint32_t> words = Trie({{"A", 0}}).units;
  words.insert(words.begin(), words.size() * sizeof(uint32_t));
  std::string rules(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t));
  model.mutable_normalizer_spec()->set_precompiled_charsmap(rules.append("a", 2));
  return model.SerializeAsString();
}

std::string FastSentencepieceEncoderModel() {
  return TableWriter()
      .Scalar(1, 1)
      .Scalar(2, 2)
      .Scalar(3, 0)
      .Scalar(4, -20.0F)
      .TrieTable(6, Numbered(Pieces()))
      .Vector(7, Scores())
      .Scalar<uint8_t>(8, true)
      .Scalar<uint8_t>(9, true)
      .Scalar<uint8_t>(10, true)
      .TrieTable(11, {{"A", 0}})
      .String(12, "a")
      .Finish();
}

std::string FastSentencepieceDecoderModel() {
  std::vector<std::string> texts;
  for (const std::string& piece : Pieces())
    texts.push_back(absl::StrReplaceAll(piece, {{"▁", " "}}));
  return TableWriter().Strings(2, texts).Scalar<uint8_t>(5, true).Finish();
}

}  // namespace runnel
