"""The inputs of recipes. They are short to write, and those of one case do not depend on any other case."""

import math
import random
from typing import Any

import numpy as np
import numpy.typing as npt
import tensorflow as tf

Tensor = npt.NDArray[Any]

_random = random.Random(0)


def restart_inputs() -> None:
    _random.seed(0)


def tensor(value: Any, dtype: str) -> Tensor:
    """Converts nested lists or an array to `dtype`, which is a name of TensorFlow's."""
    if dtype == "string":
        texts = np.array(value, dtype=object)
        encoded = [text.encode() if isinstance(text, str) else text for text in texts.flat]
        return np.array(encoded, dtype=object).reshape(texts.shape)
    if dtype.startswith("q"):
        return np.array(value, dtype=dtype[1:]).view(tf.as_dtype(dtype).as_numpy_dtype)
    return np.array(value).astype(tf.as_dtype(dtype).as_numpy_dtype)


def dtype_of(value: Tensor) -> str:
    return str(tf.as_dtype(value.dtype).name)


def int64(value: Any) -> Tensor:
    return tensor(value, "int64")


def _draw(shape: tuple[int, ...], low: int, high: int) -> Tensor:
    """Integers from `low` to `high`, which all differ if there are enough, since ties have no one answer."""
    count, choices = math.prod(shape), range(low, high + 1)
    values = _random.sample(choices, count) if count <= len(choices) else _random.choices(choices, k=count)
    return np.array(values).reshape(shape)


def floats(*shape: int, low: float = -3, high: float = 3, dtype: str = "float32") -> Tensor:
    if dtype.startswith("complex"):
        real, imaginary = (floats(*shape, low=low, high=high, dtype="float64") for _ in range(2))
        return tensor(real + 1j * imaginary, dtype)
    scale = 10 if math.prod(shape) < (high - low) * 10 else 100
    return tensor(_draw(shape, round(low * scale), round(high * scale)) / scale, dtype)


def positives(*shape: int, dtype: str = "float32") -> Tensor:
    return floats(*shape, low=0.1, dtype=dtype)


def fractions(*shape: int, dtype: str = "float32") -> Tensor:
    return floats(*shape, low=0.1, high=0.9, dtype=dtype)


def ints(*shape: int, low: int = -9, high: int = 9, dtype: str = "int32") -> Tensor:
    return tensor(_draw(shape, low, high), dtype)
