"""CTranslate2, made to give each task's output as the SavedModel does."""

import json
from collections.abc import Callable
from typing import Any

import ctranslate2
import numpy as np

from suite.engines import Job, Loaded
from suite.folder import Array
from suite.workloads import Pretrained, Task

Call = Callable[[], Array]


def _open(kind: Any, job: Job) -> Any:
    return kind(str(job.model), compute_type=job.precision, intra_threads=job.threads)


def _texts(job: Job) -> list[list[int]]:
    """The input's rows without their padding, which CTranslate2 need not compute."""
    lengths = job.inputs["attention_mask"].sum(axis=1)
    return [row[:length].tolist() for row, length in zip(job.inputs["input_ids"], lengths, strict=True)]


def _states(job: Job) -> Call:
    encoder, texts = _open(ctranslate2.Encoder, job), _texts(job)
    return lambda: np.asarray(encoder.forward_batch(texts).last_hidden_state)


def _embed(job: Job, _: Pretrained) -> Call:
    states, present = _states(job), np.expand_dims(job.inputs["attention_mask"], 1).astype(np.float32)

    def call() -> Array:
        sums = np.matmul(present, states()).squeeze(1)
        return np.asarray(sums / np.linalg.norm(sums, axis=-1, keepdims=True))

    return call


def _classify(job: Job, _: Pretrained) -> Call:
    states = _states(job)
    hidden, hidden_bias, output, output_bias = np.load(job.model / "head.npz").values()
    return lambda: (states()[:, 0] @ hidden.T + hidden_bias).clip(min=0) @ output.T + output_bias


def _continue(job: Job, spec: Pretrained) -> Call:
    generator, [prompt] = _open(ctranslate2.Generator, job), _texts(job)
    vocabulary = json.loads((job.model / "vocabulary.json").read_bytes())
    pieces = [[vocabulary[token] for token in prompt]]

    def call() -> Array:
        [result] = generator.generate_batch(
            pieces, min_length=spec.new_tokens, max_length=spec.new_tokens, include_prompt_in_result=False
        )
        return np.array([prompt + result.sequences_ids[0]], np.int32)

    return call


def _translate(job: Job, spec: Pretrained) -> Call:
    translator, [source] = _open(ctranslate2.Translator, job), _texts(job)
    vocabulary = json.loads((job.model / "shared_vocabulary.json").read_bytes())
    pieces, tokens = [[vocabulary[token] for token in source]], {piece: i for i, piece in enumerate(vocabulary)}

    def call() -> Array:
        [result] = translator.translate_batch(
            pieces, beam_size=1, min_decoding_length=spec.new_tokens, max_decoding_length=spec.new_tokens
        )
        # T5's decoder starts from the padding token.
        return np.array([[spec.padding, *(tokens[piece] for piece in result.hypotheses[0])]], np.int32)

    return call


def _transcribe(job: Job, spec: Pretrained) -> Call:
    whisper = _open(ctranslate2.models.Whisper, job)
    features = ctranslate2.StorageView.from_array(job.inputs["input_features"])
    # CTranslate2 is given the start token and the three that name the language and the task, which Runnel generates.
    prompt = job.folder.answer()["tokens"][0, :4].tolist()
    remaining = 1 + spec.new_tokens - len(prompt)
    banned = [-1, spec.padding]  # The first stands for the model's own list.

    def call() -> Array:
        # Whisper generates at most half of `max_length`.
        [result] = whisper.generate(features, [prompt], beam_size=1, max_length=2 * remaining, suppress_tokens=banned)
        return np.array([prompt + result.sequences_ids[0]], np.int32)

    return call


TASKS = {
    Task.EMBED: _embed,
    Task.CLASSIFY: _classify,
    Task.CONTINUE: _continue,
    Task.TRANSLATE: _translate,
    Task.TRANSCRIBE: _transcribe,
}


def load(job: Job) -> Loaded:
    assert job.pretrained
    call, [key] = TASKS[job.pretrained.task](job, job.pretrained), job.folder.signature().outputs
    return Loaded(call, lambda: {key: call()})
