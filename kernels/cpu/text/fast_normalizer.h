#ifndef RUNNEL_KERNELS_CPU_TEXT_FAST_NORMALIZER_H_
#define RUNNEL_KERNELS_CPU_TEXT_FAST_NORMALIZER_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernels/cpu/text/double_array.h"

namespace runnel {

// BERT's normalization as TensorFlow Text precomputes it: a trie from each character that changes
// to its replacement. It views the model's bytes.
class FastNormalizer {
 public:
  static absl::StatusOr<FastNormalizer> Open(std::string_view model);

  // Unless `offsets` is null, it gets the source of each byte of the result, and then the end.
  absl::Status Normalize(std::string_view text, std::string& result,
                         std::vector<int64_t>* offsets) const;

 private:
  DoubleArray trie_;
  uint32_t entry_of_zero_ = 0;  // A trie cannot hold the key "\0".
  std::string_view replacements_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_FAST_NORMALIZER_H_
