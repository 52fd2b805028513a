"""Seeded random weights and inputs."""

import math
import random
from collections.abc import Iterable
from typing import Any

import numpy as np
import tensorflow as tf

from suite.folder import Array

# The period of repeating weights is a prime, so that neighbouring rows of a matrix still differ.
PERIOD = 4093
# This one is longer than a vocabulary, so that no two tokens tie for the highest score.
LONG_PERIOD = 65521


class Sampler:
    """Gives a network the same numbers in every process. With `repeating`, large arrays are periodic and compress."""

    def __init__(self, name: str, *, repeating: bool, period: int = PERIOD) -> None:
        self.rng = np.random.default_rng(list(name.encode()))
        self._period = period if repeating else None
        # Keras's initializers take their seeds from these two generators.
        random.seed(name)
        tf.random.set_seed(0)

    def normal(self, *shape: int, mean: float = 0, deviation: float = 1) -> Array:
        count = math.prod(shape)
        values = self.rng.standard_normal(min(count, self._period or count), np.float32)
        return np.resize(values * deviation + mean, shape)

    def variable(self, *shape: int, mean: float = 0, deviation: float = 1) -> tf.Variable:
        return tf.Variable(self.normal(*shape, mean=mean, deviation=deviation))

    def kernel(self, inputs: int, outputs: int) -> tf.Variable:
        """A matrix that keeps the variance of what it multiplies."""
        return self.variable(inputs, outputs, deviation=inputs**-0.5)

    def bias(self, size: int, mean: float = 0) -> tf.Variable:
        return self.variable(size, mean=mean, deviation=0.1)

    def redraw(self, weights: Iterable[Any]) -> None:
        """Replaces the weights with samples of the same mean and deviation.

        Constant weights get noise, since an engine could skip a bias of zeros, which no trained model has.
        """
        for weight in weights:
            initial = weight.numpy()
            weight.assign(
                self.normal(*initial.shape, mean=float(initial.mean()), deviation=float(initial.std()) or 0.1)
            )
