#ifndef RUNNEL_KERNELS_CPU_TEXT_SENTENCEPIECE_MODEL_H_
#define RUNNEL_KERNELS_CPU_TEXT_SENTENCEPIECE_MODEL_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "kernels/cpu/text/tokens.h"
#include "sentencepiece_processor.h"

namespace runnel {

// A model of the SentencePiece library. It is immutable, so any thread may use it.
class SentencepieceModel {
 public:
  // How a string is cut into pieces.
  struct Search {
    int32_t nbest_size = 0;  // 0 or 1 for the best way. Otherwise, how many ways to choose among.
    float alpha = 1;
    bool gives_nbest = false;  // Each of those ways is a row, and none is chosen.
  };

  // `serialized` is a ModelProto.
  absl::Status Load(std::string_view serialized);

  // Fails if the options need a piece that the model lacks.
  absl::Status Check(SentenceOptions options) const;

  // Fills all four columns, and leaves the last row for the caller to end.
  absl::Status Encode(std::string_view text, Search search, SentenceOptions options,
                      Tokens& tokens) const;
  absl::StatusOr<std::string> Decode(std::vector<std::string_view> pieces) const;

  int32_t size() const { return processor_.GetPieceSize(); }
  int32_t IdOf(std::string_view piece) const { return processor_.PieceToId(piece); }
  absl::StatusOr<std::string_view> PieceOf(int32_t id) const;

 private:
  void AddRow(const sentencepiece::ImmutableSentencePieceText& row, SentenceOptions options,
              Tokens& tokens) const;

  sentencepiece::SentencePieceProcessor processor_;
  std::string bos_piece_, eos_piece_;
  bool adds_dummy_prefix_ = false;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_SENTENCEPIECE_MODEL_H_
