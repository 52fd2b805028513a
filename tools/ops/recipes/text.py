"""The ops of TensorFlow Text, which must be installed to record them."""

from typing import Any

import numpy as np
from recording.attributes import leave
from recording.cases import case, each
from recording.graph import op
from recording.signatures import signature_only
from recording.tensors import Tensor, floats, int64, positives
from tensorflow_text.core.pybinds import (
    pywrap_fast_wordpiece_tokenizer_model_builder,
    pywrap_model_converter,
    pywrap_phrase_tokenizer_model_builder,
    pywrap_whitespace_tokenizer_config_builder,
)


def as_bytes(model: bytes) -> Tensor:
    return np.frombuffer(model, dtype=np.uint8)


each("CaseFoldUTF8", ["Grüße Ａ"])
for form in ("NFC", "NFD", "NFKC", "NFKD"):
    each("NormalizeUTF8", ["ﬁé e\u0301"], normalization_form=form)
normalized = op.NormalizeUTF8WithOffsetsMap(["ﬁé x"], normalization_form="NFKC")
case(normalized, op.FindSourceOffsets(normalized[1], [0, 2, 4], int64([0, 3])))
# Its model takes hundreds of kilobytes.
signature_only("FastBertNormalize")
each("TFText>Utf8Binarize", ["aé"], word_length=3, bits_per_char=3, replacement_char=63)

CHARACTERS = ([ord(character) for character in "Hi, 世界 x"], int64([0, 6, 8]))
each("UnicodeScriptTokenizeWithOffsets WhitespaceTokenizeWithOffsets", *CHARACTERS)
whitespace = pywrap_whitespace_tokenizer_config_builder.build_whitespace_tokenizer_config()
each("TFText>WhitespaceTokenizeWithOffsetsV2", [" a\u3000bc", ""], whitespace)
each("RegexSplitWithOffsets", ["a, b", ""], "[ ,]", ",")
each("TFText>ByteSplitWithOffsets", ["aé", ""])
each("TFText>ByteSplitByOffsets", ["hello"], [0, 3], [2, 5], [0, 2])
each("SplitMergeTokenizeWithOffsets", ["ab cd"], [0, 1, 1, 1, 0], [0, 5])
each("TokenizerFromLogits", ["ab cd"], floats(1, 5, 2), True)
each("SentenceFragmentsV2", ["Hi. (Yes!) no"])
TOKENS = ([4], [0, 2, 4, 6], [2, 3, 6, 7], ["Hi", ".", "No", "!"], [0] * 4)
each("SentenceFragments", *TOKENS, input_encoding="UTF-8", replacement_char=63)
each("TFText>NgramsStringJoin", ["a", "b", "c", "d"], [int64([0, 3, 4])], width=2, axis=-1, string_separator="|")

VOCABULARY, WORDS = ["a", "ab", "##c", "[UNK]"], ["abc", "x", "acc"]
table = op.HashTableV2(key_dtype="string", value_dtype="int64")
filled = op.InitializeTableV2(table, VOCABULARY, int64(range(4)))
attrs: dict[str, Any] = {"suffix_indicator": "##", "max_bytes_per_word": 9, "max_chars_per_token": 3}
case(filled, op.WordpieceTokenizeWithOffsets(WORDS, table, use_unknown_token=True, unknown_token="[UNK]", **attrs))
model = op.Identity(
    as_bytes(
        pywrap_fast_wordpiece_tokenizer_model_builder.build_fast_wordpiece_model(
            VOCABULARY, 9, "##", "[UNK]", True, True
        )
    )
)
case(op.FastWordpieceTokenizeWithOffsets(WORDS, model), op["TFText>FastWordpieceDetokenize"]([1, 2, 0], [0, 3], model))
model = op.Identity(
    as_bytes(pywrap_phrase_tokenizer_model_builder.build_phrase_model(["<UNK>", "a", "a b"], "<UNK>", True, 0, False))
)
case(op.PhraseTokenize(["a b a x"], model), op["TFText>PhraseDetokenize"]([2, 1], [0, 2], model))


def field(number: int, contents: bytes) -> bytes:
    return bytes([number << 3 | 2, len(contents)]) + contents


# A SentencePiece ModelProto. Each piece has a text, a score and a type, and the normalizer has no rules.
PIECES = [("<unk>", 0, 2), ("<s>", 0, 3), ("</s>", 0, 3), ("▁", -2, 1), ("a", -3, 1), ("b", -3, 1), ("▁ab", -4, 1)]
SENTENCEPIECE = b"".join(
    field(1, field(1, text.encode()) + b"\x15" + np.float32(score).tobytes() + bytes([0x18, kind]))
    for text, score, kind in PIECES
) + field(3, field(1, b"identity"))
pieces = op.SentencepieceOp(model=SENTENCEPIECE)
TEXTS = ["ab ba", "x"]
case(
    op.SentencepieceVocabSizeOp(pieces),
    op.SentencepieceIdToStringOp(pieces, [6, 0]),
    op.SentencepieceStringToIdOp(pieces, ["b", "x"]),
    op.SentencepieceDetokenizeOp(pieces, [6, 3, 5], int64([0, 3]), False, False, False),
)
case(op.SentencepieceTokenizeOp(pieces, TEXTS, 0, 1, True, False, False))
case(op.SentencepieceTokenizeWithOffsetsOp(pieces, TEXTS, 0, 1, False, True, True))
case(
    *(
        op[f"SentencepieceTokenize{kind}Op"](pieces, ["ab"], 2, 1, False, False, False, return_nbest=True)
        for kind in ("", "WithOffsets")
    )
)
# The converter needs a table of rules, so this adds one whose trie is empty.
SENTENCEPIECE += field(3, field(2, b"\4" + bytes(8)))
encoder = as_bytes(pywrap_model_converter.convert_sentencepiece_model(SENTENCEPIECE))
each("TFText>FastSentencepieceTokenize", encoder, TEXTS, 0, 0, True, True, False, Tsplits="int32")
# TensorFlow crashes on any but int32.
leave("TFText>FastSentencepieceTokenize", "out_type Tsplits")
decoder = as_bytes(pywrap_model_converter.convert_sentencepiece_model_for_decoder(SENTENCEPIECE))
each("TFText>FastSentencepieceDetokenize", decoder, [6, 3, 5], [0, 3])

SEGMENTS = ([[1, 2, 3, 4], [5, 6, 7]], [int64([0, 3, 4]), int64([0, 2, 3])])
each("TFText>RoundRobinGenerateMasks TFText>RoundRobinTrim", 3, *SEGMENTS)
each("TFText>OffsetsToBoiseTags", [0, 2, 4], [1, 3, 5], [0], [3], ["t"], [0, 3], [0, 3], [0, 1], [0, 1], [0, 1], False)
each("TFText>BoiseTagsToOffsets", [0, 2, 4], [1, 3, 5], ["B-t", "E-t", "S-u"], [0, 3], [0, 3], [0, 3])
each("RougeL", [1, 2, 3, 4], [0, 3, 4], [1, 3, 5, 6], [0, 3, 4], 0.3)
each("MaxSpanningTree", [3], floats(1, 3, 3))
ALLOWED = [[False, True, True], [True, True, True], [True, True, False]]
attrs = {"use_viterbi": True, "use_log_space": False, "use_start_and_end_states": True}
each("ConstrainedSequence", positives(1, 3, 2), [3], ALLOWED, positives(3, 3), **attrs)
