"""Transformers from the Hugging Face hub, as their users export them."""

from typing import Any

import numpy as np
import tensorflow as tf
import transformers

from suite.folder import Arrays
from suite.models.network import Network, Tensors
from suite.workloads import Pretrained, Task

TEXT = (
    "The night train left the harbour an hour late, because the ferry had been held up by fog and nobody wanted to "
    "leave its passengers behind. In the dining car a retired teacher explained the timetable to two students, who "
    "had planned to reach the mountains by breakfast. The conductor promised nothing, but he knew that the driver "
    "usually made up some time on the long straight line across the plain. Towards morning it began to snow. "
)


def _tokens(spec: Pretrained) -> Arrays:
    """Each row starts further into the text than the one above, and is two tokens shorter."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(spec.hub_name)
    prefix = "translate English to German: " if spec.task is Task.TRANSLATE else ""
    # After the opening words a small model writes only line breaks, which a wrong engine might write too.
    start = TEXT.index("The conductor") if spec.task is Task.CONTINUE else 0
    words = (10 * TEXT)[start:].split()
    ids, mask = np.zeros((2, spec.batch, spec.length), np.int32)
    for row in range(spec.batch):
        length = spec.length - 2 * row
        ids[row, :length] = tokenizer.encode(prefix + " ".join(words[5 * row :]), truncation=True, max_length=length)
        mask[row, :length] = 1
    return {"input_ids": ids, "attention_mask": mask}


def _sound(spec: Pretrained) -> Arrays:
    """Whisper's features of ten seconds of a pulsing, gliding tone. Its work is the same whatever it hears."""
    extractor = transformers.AutoFeatureExtractor.from_pretrained(spec.hub_name)
    seconds = np.arange(10 * extractor.sampling_rate) / extractor.sampling_rate
    phase = 2 * np.pi * (140 * seconds + 8 * np.sin(3 * seconds))
    samples = np.sin(7 * seconds) ** 2 * sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 20)) / 4
    return dict(extractor(samples, sampling_rate=extractor.sampling_rate, return_tensors="np"))


def _embedder(spec: Pretrained) -> Network:
    model = transformers.TFAutoModel.from_pretrained(spec.hub_name)

    def embed(**inputs: tf.Tensor) -> Tensors:
        present = tf.expand_dims(tf.cast(inputs["attention_mask"], tf.float32), -1)
        total = tf.reduce_sum(model(**inputs, training=False).last_hidden_state * present, axis=1)
        return {"embedding": tf.math.l2_normalize(total / tf.reduce_sum(present, axis=1), axis=1)}

    return Network(embed, _tokens(spec), open_dimensions=2)


def _classifier(spec: Pretrained) -> Network:
    model = transformers.TFAutoModelForSequenceClassification.from_pretrained(spec.hub_name)

    def classify(**inputs: tf.Tensor) -> Tensors:
        return {"logits": model(**inputs, training=False).logits}

    return Network(classify, _tokens(spec), open_dimensions=2)


def _generator(spec: Pretrained, model: Any, example: Arrays, **options: object) -> Network:
    def generate(**inputs: tf.Tensor) -> Tensors:
        return {"tokens": model.generate(**inputs, max_new_tokens=spec.new_tokens, **options)}

    # The stock loop updates its cache with XLA's own ops.
    return Network(generate, example, open_dimensions=0, needs_xla=True)


def build(spec: Pretrained) -> Network:
    match spec.task:
        case Task.EMBED:
            return _embedder(spec)
        case Task.CLASSIFY:
            return _classifier(spec)
        case Task.CONTINUE:
            model = transformers.TFAutoModelForCausalLM.from_pretrained(spec.hub_name)
            return _generator(spec, model, _tokens(spec), pad_token_id=spec.padding)
        case Task.TRANSLATE:
            return _generator(spec, transformers.TFAutoModelForSeq2SeqLM.from_pretrained(spec.hub_name), _tokens(spec))
        case Task.TRANSCRIBE:
            model = transformers.TFAutoModelForSpeechSeq2Seq.from_pretrained(spec.hub_name)
            # Whisper's padding is also its end token. Without that, it generates every token that it is allowed.
            banned = [*model.generation_config.suppress_tokens, spec.padding]
            return _generator(spec, model, _sound(spec), suppress_tokens=banned)
