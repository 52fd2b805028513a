// The kernels of the ops that take their model as a FlatBuffer in a tensor of bytes.

#include <cstdint>
#include <string>
#include <vector>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/grouping/rows.h"
#include "kernels/cpu/text/batch.h"
#include "kernels/cpu/text/family.h"
#include "kernels/cpu/text/fast_normalizer.h"
#include "kernels/cpu/text/fast_sentencepiece.h"
#include "kernels/cpu/text/fast_wordpiece.h"
#include "kernels/cpu/text/phrase_tokenizer.h"

namespace runnel {
namespace {

// A model that views `tensor`. A caller's memory or a slice may be misaligned, and is replaced with
// a copy.
template <typename Model>
absl::StatusOr<Model> OpenModel(Tensor& tensor) {
  if (reinterpret_cast<uintptr_t>(tensor.data()) % alignof(uint32_t) != 0) {
    ASSIGN_OR_RETURN(tensor, tensor.Copy());
  }
  return Model::Open({tensor.data<char>(), tensor.byte_size()});
}

template <typename Model>
absl::Status Tokenize(KernelContext& c) {
  Tensor bytes = c.input(1);
  ASSIGN_OR_RETURN(const Model model, OpenModel<Model>(bytes));
  const std::string* texts = c.input(0).data<std::string>();
  return OutputTokens(
      c, c.input(0), /*nanoseconds_per_byte=*/10,
      {Column::kTexts, Column::kIds, Column::kSplits, Column::kStarts, Column::kEnds},
      [&](int64_t i, Tokens& tokens) { return model.Tokenize(texts[i], tokens); });
}

// The splits follow the ids.
template <typename Model, int kModelInput, int kIdsInput>
absl::Status Detokenize(KernelContext& c) {
  Tensor bytes = c.input(kModelInput);
  ASSIGN_OR_RETURN(const Model model, OpenModel<Model>(bytes));
  ASSIGN_OR_RETURN(const Ints splits, CheckedSplits(c, kIdsInput + 1, kIdsInput));
  for (int64_t row = 0; std::string& text : c.output(0).flat<std::string>()) {
    ASSIGN_OR_RETURN(text, model.Detokenize(RowOf<int32_t>(c.input(kIdsInput), splits, row++)));
  }
  return absl::OkStatus();
}

absl::Status EncodeSentences(KernelContext& c) {
  Tensor bytes = c.input(0);
  ASSIGN_OR_RETURN(const auto model, OpenModel<FastSentencepieceEncoder>(bytes));
  const SentenceOptions options = {c.input(4).scalar<bool>(), c.input(5).scalar<bool>(),
                                   c.input(6).scalar<bool>()};
  const std::string* texts = c.input(1).data<std::string>();
  return OutputTokens(
      c, c.input(1), /*nanoseconds_per_byte=*/30, {Column::kIds, Column::kSplits},
      [&](int64_t i, Tokens& tokens) { return model.Encode(texts[i], options, tokens.ids); });
}

absl::Status Normalize(KernelContext& c) {
  Tensor bytes = c.input(1);
  ASSIGN_OR_RETURN(const auto model, OpenModel<FastNormalizer>(bytes));
  RETURN_IF_ERROR(c.AllocateOutput(0, c.input(0).shape()));
  const auto normalize = [&](int64_t i, std::vector<int64_t>* offsets) {
    return model.Normalize(c.input(0).data<std::string>()[i], c.output(0).data<std::string>()[i],
                           offsets);
  };
  std::vector<int64_t> offsets, splits(c.input(0).size() + 1);
  if (c.attr("get_offsets").boolean()) {
    for (int64_t i = 0; i < c.input(0).size(); ++i) {
      RETURN_IF_ERROR(normalize(i, &offsets));
      splits[i + 1] = std::ssize(offsets);
    }
  } else {
    RETURN_IF_ERROR(ForEachString(c, c.input(0), /*nanoseconds_per_byte=*/3,
                                  [&](int64_t i) { return normalize(i, nullptr); }));
  }
  RETURN_IF_ERROR(OutputInts(c, 1, offsets));
  return OutputInts(c, 2, splits);
}

}  // namespace

void RegisterFlatModelKernels(KernelRegistry& kernels) {
  kernels.Add("FastBertNormalize", Normalize, Outputs::kSetByKernel);
  kernels.Add("FastWordpieceTokenizeWithOffsets", Tokenize<FastWordpiece>, Outputs::kSetByKernel);
  kernels.Add("PhraseTokenize", Tokenize<PhraseTokenizer>, Outputs::kSetByKernel);
  kernels.Add("TFText>FastSentencepieceTokenize", EncodeSentences, Outputs::kSetByKernel);
  kernels.Add("TFText>FastWordpieceDetokenize", Detokenize<FastWordpiece, 2, 0>);
  kernels.Add("TFText>PhraseDetokenize", Detokenize<PhraseTokenizer, 2, 0>);
  kernels.Add("TFText>FastSentencepieceDetokenize", Detokenize<FastSentencepieceDecoder, 0, 1>);
}

}  // namespace runnel
