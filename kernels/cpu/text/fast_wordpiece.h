#ifndef RUNNEL_KERNELS_CPU_TEXT_FAST_WORDPIECE_H_
#define RUNNEL_KERNELS_CPU_TEXT_FAST_WORDPIECE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "kernels/cpu/text/double_array.h"
#include "kernels/cpu/text/flat_table.h"
#include "kernels/cpu/text/tokens.h"

namespace runnel {

// WordPiece in linear time (Song et al., "Fast WordPiece Tokenization", 2021), on the model that
// TensorFlow Text builds: a trie whose nodes say, for a byte that does not match, which tokens to
// emit and where to go on. It views the model's bytes.
class FastWordpiece {
 public:
  static absl::StatusOr<FastWordpiece> Open(std::string_view model);

  // Fills all four columns. `text` is one word, unless the model also splits words.
  absl::Status Tokenize(std::string_view text, Tokens& tokens) const;
  absl::StatusOr<std::string> Detokenize(std::span<const int32_t> ids) const;

 private:
  class Word;

  explicit FastWordpiece(FlatTable table) : table_(table) {}

  absl::Status TokenizeWord(std::string_view text, Tokens& tokens) const;
  absl::Status TokenizeWords(std::string_view text, Tokens& tokens) const;

  FlatTable table_;
  DoubleArray trie_;
  std::span<const uint32_t> failures_;  // For each node, its link and then its run of `pops_`.
  std::span<const uint32_t> pops_;
  std::span<const uint32_t> tokens_of_indicator_;  // For a word that is the suffix indicator.
  std::string_view suffix_indicator_;
  std::string_view unknown_token_;
  uint32_t suffix_root_ = 0;
  uint32_t after_punctuation_ = 0;  // The node that punctuation links to, which has no children.
  int32_t unknown_id_ = 0;
  int32_t max_word_bytes_ = 0;
  bool splits_words_ = false;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_FAST_WORDPIECE_H_
