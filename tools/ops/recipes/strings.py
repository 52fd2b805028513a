"""Ops on strings, and those that parse them."""

import gzip
import zlib
from typing import Any

import tensorflow as tf
from recording.attributes import leave
from recording.cases import case, each
from recording.graph import op
from recording.tensors import floats, int64, ints, tensor

WORDS = ["Grüße", "", " a b  c "]

each("AsString", [1.5, -0.001, 123456.0])
each("AsString", [1.5, -22.25], precision=1, width=7, fill="0")
each("AsString", [7, -12])
each("AsString", [True, False])
each("StringToNumber", ["12", " -3 "])
each("StringToNumber", ["1e-2", "inf"], out_type="float64")
each("StringToNumber", ["9007199254740993"], out_type="int64")
each("StringToNumber", ["1x"], fails=True)
each("StringFormat", [ints(2, 5), 1.5], template="a # and #", placeholder="#", summarize=1)
each("StringJoin", [WORDS, "x"], separator="-")
each("ReduceJoin", [["a", "b"], ["c", "d"]], [0], separator="-")
each("UnsortedSegmentJoin", ["a", "b", "c"], [2, 0, 2], 3, separator="-")
each("StringLength StringLower StringStrip StringUpper EncodeBase64", WORDS)
each("StringLower StringUpper", ["Éé"], encoding="utf-8")
each("DecodeBase64", ["R3LDvA", "YQ==", "-_8"])
each("Substr", ["Grüße", "hello"], [2, -3], [2, 9])
each("StringSplit", WORDS, " ü")
each("StringSplitV2", WORDS, "")
each("StringSplitV2", ["a--b--c", "--"], "--", maxsplit=1)
attrs: dict[str, Any] = {"separator": "_", "left_pad": "L", "right_pad": "R", "preserve_short_sequences": False}
each("StringNGrams", ["a", "b", "c", "d"], [0, 3, 4], ngram_widths=[2, 3], pad_width=0, **attrs)
each("StringNGrams", ["a", "b"], [0, 2], ngram_widths=[3], pad_width=-1, **attrs)
each("StringToHashBucket StringToHashBucketFast", WORDS, num_buckets=1000003)
each("StringToHashBucketStrong", WORDS, num_buckets=1000003, key=[12, 34])
each("_TensorToHashBucketFast", ints(3), num_buckets=1000003)
each("RegexFullMatch", WORDS, r"\pL+")
each("StaticRegexFullMatch", WORDS, pattern=".*b.*")
each("RegexReplace", WORDS, r"(\w) ", r"\1\1")
each("StaticRegexReplace", WORDS, pattern=" +", rewrite="_")

DAMAGED = ["é😀", b"a\xff\x01"]
each("UnicodeDecode UnicodeDecodeWithOffsets", DAMAGED, input_encoding="UTF-8", replacement_char=63)
each("UnicodeDecode UnicodeDecodeWithOffsets", ["é😀".encode("utf-16-be")], input_encoding="UTF-16-BE", errors="strict")
each("UnicodeDecode", DAMAGED, input_encoding="UTF-8", errors="strict", fails=True)
# TensorFlow crashes on int32.
leave("UnicodeDecodeWithOffsets", "Tsplits")
each("UnicodeEncode", [233, 0x1F600, 0xD800], [0, 2, 3], output_encoding="UTF-8", replacement_char=63)
each("UnicodeTranscode", DAMAGED, input_encoding="UTF-8", output_encoding="UTF-8", replacement_char=63)
each("UnicodeScript", [65, 0x416, 0x4E2D, 49, -1])

each("DecodeRaw", [b"\1\2\3\4", b"\xff\0\0\1"], out_type="int16")
each("DecodePaddedRaw", [b"\1\2\3\4\5", b"\xff\1"], 4, out_type="int16")
each("DecodeCompressed", [gzip.compress(b"text", mtime=0)], compression_type="GZIP")
each("DecodeCompressed", [zlib.compress(b"text")], compression_type="ZLIB")
each("DecodeCSV", ['1,2.5,"a"', ",,b"], [[7], [0.5], tensor([], "string")])
each("DecodeCSV", ["1;x;NA"], [int64([7]), int64([8])], field_delim=";", na_value="NA", select_cols=[0, 2])
for value in (floats(2, 1), tensor(["a", "bc"], "string")):
    serialized = op.SerializeTensor(value)
    case(serialized, op.ParseTensor(serialized, out_type=tf.as_dtype(value.dtype).name))
