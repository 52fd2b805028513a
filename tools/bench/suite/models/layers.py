"""What the networks of several groups share."""

import keras
import numpy as np
import tensorflow as tf

from suite.folder import Array
from suite.models.network import Network
from suite.models.sampler import Sampler


class LayerNorm:
    def __init__(self, sampler: Sampler, width: int) -> None:
        self._scale, self._offset = sampler.bias(width, mean=1), sampler.bias(width)

    def __call__(self, x: tf.Tensor) -> tf.Tensor:
        mean, variance = tf.nn.moments(x, [-1], keepdims=True)
        return self._scale * ((x - mean) * tf.math.rsqrt(variance + 1e-5)) + self._offset


def embedding(rows: int, width: int, mask_zero: bool = False) -> keras.layers.Embedding:
    return keras.layers.Embedding(rows, width, keras.initializers.RandomNormal(stddev=1), mask_zero=mask_zero)


def normalized(convolution: keras.Layer) -> list[keras.Layer]:
    return [convolution, keras.layers.BatchNormalization(), keras.layers.ReLU()]


def logits_of(model: keras.Model, example: Array) -> Network:
    return Network(lambda x: {"logits": model(x, training=False)}, {"x": example})


def convolutional(sampler: Sampler, model: keras.Model) -> Network:
    """Runs `model` on one image, once its batch normalizations have taken their statistics from a few."""
    sampler.redraw(model.trainable_weights)
    for layer in model.layers:
        if isinstance(layer, keras.layers.BatchNormalization):
            layer.momentum = 0.0
            # A deep random network magnifies rounding errors, and does so less when most of its ReLUs are active.
            layer.beta.assign_add(np.full(layer.beta.shape, 0.75, np.float32))
    height, width, channels = model.input_shape[1:]
    # Each image has a tint, which survives the global pooling that averages its noise away.
    images = sampler.normal(3, height, width, channels) + sampler.normal(3, 1, 1, channels, deviation=0.5)
    model(images, training=True)
    return logits_of(model, images[:1])
