"""Networks so small that an engine's own overhead shows."""

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from suite.models.layers import LayerNorm, convolutional, logits_of, normalized
from suite.models.network import Network, Tensors
from suite.models.sampler import Sampler


def _perceptron(sampler: Sampler, *widths: int) -> keras.Model:
    first, *hidden, last = widths
    model = keras.Sequential([keras.Input([first]), *(layers.Dense(w, "relu") for w in hidden), layers.Dense(last)])
    sampler.redraw(model.trainable_weights)
    return model


def mlp_b1(sampler: Sampler) -> Network:
    """Three dense layers on one row."""
    return logits_of(_perceptron(sampler, 32, 128, 128, 8), sampler.normal(1, 32))


def wide_deep_b32(sampler: Sampler) -> Network:
    """A recommender on 32 rows of 13 numbers and 26 categories, whose tables have from 10 to 50,000 entries."""
    rows, numbers, width = 32, 13, 16
    vocabularies = [int(10 * 5000 ** (column / 25)) for column in range(26)]
    starts = np.cumsum([0, *vocabularies[:-1]], dtype=np.int32)
    wide = sampler.bias(sum(vocabularies))
    tables = [sampler.variable(vocabulary, width) for vocabulary in vocabularies]
    deep = _perceptron(sampler, numbers + width * len(tables), 256, 128, 64, 1)

    def score(numeric: tf.Tensor, categorical: tf.Tensor) -> Tensors:
        columns = [tf.math.log1p(numeric)]
        for column, table in enumerate(tables):
            columns.append(tf.gather(table, categorical[:, column]))
        memorized = tf.reduce_sum(tf.gather(wide, starts + categorical), axis=1, keepdims=True)
        return {"logits": deep(tf.concat(columns, axis=1)) + memorized}

    categories = sampler.rng.integers(vocabularies, size=(rows, len(tables)), dtype=np.int32)
    return Network(score, {"numeric": np.exp(sampler.normal(rows, numbers)), "categorical": categories})


def elementwise_chain(sampler: Sampler) -> Network:
    """What lies between a transformer's matmuls, on 64 rows of 1,024: GELU, normalization, a gate and a softmax."""
    rows, width = 64, 1024
    bias, norm = sampler.bias(width), LayerNorm(sampler, width)

    def chain(x: tf.Tensor, residual: tf.Tensor) -> Tensors:
        hidden = norm(residual + tf.nn.gelu(x + bias))
        gated = tf.sigmoid(x) * hidden
        # Unscaled, the softmax would be too small a part of the result for a wrong one to show.
        return {"y": hidden + tf.nn.softmax(gated) * width}

    return Network(chain, {key: sampler.normal(rows, width) for key in ("x", "residual")})


def keyword_cnn(sampler: Sampler) -> Network:
    """DS-CNN, which spots 12 keywords in 49 frames of 10 coefficients with four separable convolutions."""
    stack = [keras.Input([49, 10, 1]), *normalized(layers.Conv2D(64, [10, 4], [2, 2], "same"))]
    for _ in range(4):
        stack += normalized(layers.DepthwiseConv2D(3, padding="same")) + normalized(layers.Conv2D(64, 1))
    return convolutional(sampler, keras.Sequential([*stack, layers.GlobalAveragePooling2D(), layers.Dense(12)]))
