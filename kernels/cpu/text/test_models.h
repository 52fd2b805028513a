#ifndef RUNNEL_KERNELS_CPU_TEXT_TEST_MODELS_H_
#define RUNNEL_KERNELS_CPU_TEXT_TEST_MODELS_H_

#include <string>
#include <vector>

namespace runnel {

// Small models in the formats of TensorFlow Text and SentencePiece, for tests and fuzzers.

// A token's id is its index. The first token is the unknown one, and suffixes begin with "##".
std::string FastWordpieceModel(const std::vector<std::string>& vocabulary, bool splits_words);

// Turns "A" into "a", "é" into "e" and NUL into a space, and drops "~".
std::string FastNormalizerModel();

// Has "<UNK>", "new", "new york", "york" and "'s", and splits endings off words.
std::string PhraseModel();

// These three have the pieces "<unk>", "<s>", "</s>", "▁", "▁a", "▁ab", "a", "b" and "ba". They
// turn "A" into "a".
std::string SentencepieceProto();
std::string FastSentencepieceEncoderModel();
std::string FastSentencepieceDecoderModel();

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_TEXT_TEST_MODELS_H_
