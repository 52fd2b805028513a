#ifndef RUNNEL_KERNELS_CPU_TEXT_FAST_SENTENCEPIECE_H_
#define RUNNEL_KERNELS_CPU_TEXT_FAST_SENTENCEPIECE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernels/cpu/text/double_array.h"
#include "kernels/cpu/text/flat_table.h"
#include "kernels/cpu/text/tokens.h"

namespace runnel {

// TensorFlow Text's own encoder for a unigram model that it has converted. Its results differ from
// the SentencePiece library's around whitespace and unknown characters. It views the model's bytes.
class FastSentencepieceEncoder {
 public:
  static absl::StatusOr<FastSentencepieceEncoder> Open(std::string_view model);

  // Appends to `ids`.
  absl::Status Encode(std::string_view text, SentenceOptions options,
                      std::vector<int64_t>& ids) const;

 private:
  absl::StatusOr<std::string> Normalize(std::string_view text) const;

  DoubleArray pieces_;
  std::span<const float> scores_;
  DoubleArray rules_;  // From what normalization replaces to an offset in `replacements_`.
  std::string_view replacements_;
  int32_t bos_id_ = 0;
  int32_t eos_id_ = 0;
  int32_t unknown_id_ = 0;
  int32_t first_id_ = 0;
  float unknown_score_ = 0;
  bool merges_spaces_ = false;
  bool adds_space_ = false;
  bool escapes_spaces_ = false;
};

// The converse, which has a model of its own.
class FastSentencepieceDecoder {
 public:
  static absl::StatusOr<FastSentencepieceDecoder> Open(std::string_view model);

  absl::StatusOr<std::string> Detokenize(std::span<const int32_t> ids) const;

 private:
  explicit FastSentencepieceDecoder(FlatTable table) : table_(table) {}

  FlatTable table_;
  int32_t first_id_ = 0;
  bool removes_space_ = false;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_FAST_SENTENCEPIECE_H_
