#ifndef RUNNEL_KERNELS_CPU_TEXT_PHRASE_TOKENIZER_H_
#define RUNNEL_KERNELS_CPU_TEXT_PHRASE_TOKENIZER_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "kernels/cpu/text/double_array.h"
#include "kernels/cpu/text/flat_table.h"
#include "kernels/cpu/text/tokens.h"

namespace runnel {

// Cuts text into the longest runs of whole words that a vocabulary has. It views the model's bytes.
class PhraseTokenizer {
 public:
  static absl::StatusOr<PhraseTokenizer> Open(std::string_view model);

  // Fills the texts and the ids.
  absl::Status Tokenize(std::string_view text, Tokens& tokens) const;
  absl::StatusOr<std::string> Detokenize(std::span<const int32_t> ids) const;

 private:
  explicit PhraseTokenizer(FlatTable table) : table_(table) {}

  std::string WithSingleSpaces(std::string_view text) const;

  FlatTable table_;
  DoubleArray phrases_;
  std::string_view whitespace_;
  std::string_view unknown_token_;
  int32_t unknown_id_ = 0;
  int32_t stop_percent_ = 0;  // The chance of taking a phrase without looking for a longer one.
  bool splits_endings_ = false;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_PHRASE_TOKENIZER_H_
