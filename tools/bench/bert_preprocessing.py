"""Times BERT's preprocessing of sentence pairs on Runnel and on TensorFlow, and checks that they agree.

Needs Runnel's wheel, TensorFlow, TensorFlow Text and KerasHub.
"""

import argparse
import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import keras_hub
import numpy as np
import runnel
import tensorflow as tf
import tensorflow_text as text

LENGTH = 128


def packed(vocabulary: list[str], tokenize: Callable[[Any], Any]) -> Callable[[Any, Any], Any]:
    """Trims, joins and pads two tokenized segments, as TF Hub's preprocessing models do."""

    def preprocess(a: Any, b: Any) -> Any:
        segments = text.RoundRobinTrimmer(LENGTH - 3).trim([tokenize(a), tokenize(b)])
        ids, types = text.combine_segments(segments, vocabulary.index("[CLS]"), vocabulary.index("[SEP]"))
        ids, mask = text.pad_model_inputs(ids, LENGTH)
        return {"ids": ids, "mask": mask, "types": text.pad_model_inputs(types, LENGTH)[0]}

    return preprocess


def preprocessors(path: Path) -> Iterator[tuple[str, Any, Callable[[Any, Any], Any]]]:
    """Yields a name, what a SavedModel must track, and the function to export."""
    vocabulary = path.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    plain = text.BertTokenizer(str(path), lower_case=True)
    yield "BertTokenizer", plain, packed(vocabulary, lambda x: plain.tokenize(x).merge_dims(1, 2))
    tokenizer = keras_hub.models.BertTokenizer(vocabulary, lowercase=True, strip_accents=True)
    layer = keras_hub.models.BertTextClassifierPreprocessor(tokenizer, sequence_length=LENGTH)
    yield "KerasHub", layer, lambda a, b: layer((a, b))
    fast = text.FastBertTokenizer(vocabulary, lower_case_nfd_strip_accents=True)
    yield "FastBertTokenizer", fast, packed(vocabulary, fast.tokenize)


def sentences(words: list[str], count: int, generator: random.Random) -> Any:
    starts = [generator.randrange(len(words)) for _ in range(count)]
    return np.array([" ".join(words[i : i + generator.randint(10, 30)]).encode() for i in starts], dtype=object)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vocabulary", type=Path, help="BERT's vocab.txt")
    parser.add_argument("prose", type=Path, help="text to draw sentences from")
    arguments = parser.parse_args()
    words, generator = arguments.prose.read_text(encoding="utf-8").split(), random.Random(0)
    for name, tracked, function in preprocessors(arguments.vocabulary):
        module = tf.Module()
        module.tracked = tracked
        specs = [tf.TensorSpec([None], tf.string, key) for key in "ab"]
        with tempfile.TemporaryDirectory() as folder:
            tf.saved_model.save(module, folder, tf.function(function).get_concrete_function(*specs))
            for batch in (1, 32, 256):
                inputs = {key: sentences(words, batch, generator) for key in "ab"}
                report = runnel.verify(folder, inputs=inputs, seconds=0.3)
                print(f"{name}, batch {batch}: {report.speedup:.1f}x, {'agrees' if report.agrees else 'DIFFERS'}")


if __name__ == "__main__":
    main()
