// The readers of tokenizers' models.

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "kernels/cpu/text/fast_normalizer.h"
#include "kernels/cpu/text/fast_sentencepiece.h"
#include "kernels/cpu/text/fast_wordpiece.h"
#include "kernels/cpu/text/phrase_tokenizer.h"
#include "kernels/cpu/text/sentencepiece_model.h"
#include "kernels/cpu/text/test_models.h"
#include "tools/fuzz/targets.h"

namespace runnel {
namespace {

using Seeds = std::vector<std::string>;

constexpr std::string_view kTexts[] = {"", "abab", "##", {"A ba, é~\0\xff new york's 中 abc", 30}};
constexpr int32_t kIds[] = {1, 2, 3, 0};

template <typename Model>
bool Tokenizes(std::string_view bytes) {
  const absl::StatusOr<Model> model = Model::Open(bytes);
  Tokens tokens;
  return model.ok() && std::ranges::all_of(kTexts, [&](std::string_view text) {
           return model->Tokenize(text, tokens).ok();
         });
}

template <typename Model>
bool Detokenizes(std::string_view bytes) {
  const absl::StatusOr<Model> model = Model::Open(bytes);
  return model.ok() && model->Detokenize(kIds).ok();
}

// Every reader of a FlatBuffer tries the bytes, since nothing in them tells their kind.
bool AcceptsTokenizer(std::string_view unaligned) {
  const std::vector<char> copy(unaligned.begin(), unaligned.end());
  const std::string_view bytes(copy.data(), copy.size());
  std::string text;
  std::vector<int64_t> numbers;
  const auto normalizer = FastNormalizer::Open(bytes);
  const auto encoder = FastSentencepieceEncoder::Open(bytes);
  const bool verdicts[] = {Tokenizes<FastWordpiece>(bytes),
                           Tokenizes<PhraseTokenizer>(bytes),
                           Detokenizes<FastWordpiece>(bytes),
                           Detokenizes<PhraseTokenizer>(bytes),
                           Detokenizes<FastSentencepieceDecoder>(bytes),
                           normalizer.ok() && normalizer->Normalize(kTexts[3], text, &numbers).ok(),
                           encoder.ok() && encoder->Encode(kTexts[3], {}, numbers).ok()};
  return std::ranges::count(verdicts, true) > 0;
}

Seeds TokenizerSeeds() {
  const Seeds vocabulary = {"[UNK]", "a", "abac", "##b", "##a", ","};
  return {FastWordpieceModel(vocabulary, /*splits_words=*/false),
          FastWordpieceModel(vocabulary, /*splits_words=*/true),
          FastNormalizerModel(),
          PhraseModel(),
          FastSentencepieceEncoderModel(),
          FastSentencepieceDecoderModel()};
}

bool AcceptsSentencepiece(std::string_view bytes) {
  SentencepieceModel model;
  if (!model.Load(bytes).ok()) return false;
  const SentenceOptions options = {.add_bos = true, .add_eos = true, .reverse = true};
  absl::Status status = model.Check(options);
  Tokens tokens;
  for (const std::string_view text : kTexts) {
    for (const int32_t nbest_size : {0, 3, -1})
      status.Update(model.Encode(text, {.nbest_size = nbest_size}, options, tokens));
  }
  status.Update(model.Decode({tokens.texts.begin(), tokens.texts.end()}).status());
  return status.ok();
}

Seeds SentencepieceSeeds() {
  // The appended bytes set trainer_spec.model_type to BPE.
  return {SentencepieceProto(), SentencepieceProto() + "\x12\x02\x18\x02"};
}

constexpr FuzzTarget kTargets[] = {
    {"sentencepiece", AcceptsSentencepiece, SentencepieceSeeds},
    {"tokenizer", AcceptsTokenizer, TokenizerSeeds},
};

}  // namespace

std::span<const FuzzTarget> FuzzTargets() { return kTargets; }

}  // namespace runnel
