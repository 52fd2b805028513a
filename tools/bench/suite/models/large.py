"""Networks whose time goes into convolutions and matmuls. Each runs on a batch of one."""

import functools

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from suite.models.layers import convolutional, embedding, normalized
from suite.models.network import Network, Tensors
from suite.models.sampler import Sampler


def mobilenet_v2(sampler: Sampler) -> Network:
    return convolutional(sampler, keras.applications.MobileNetV2(weights=None, classifier_activation="linear"))


def resnet50(sampler: Sampler) -> Network:
    return convolutional(sampler, keras.applications.ResNet50(weights=None, classifier_activation="linear"))


def bert_small(sampler: Sampler) -> Network:
    """BERT with four layers of width 512, on a pair of sentences that is padded to 128 tokens."""
    width, vocabulary = 512, 30_522
    norm = functools.partial(layers.LayerNormalization, epsilon=1e-12)
    inputs = {key: keras.Input([128], dtype="int32", name=key) for key in ("ids", "segments", "mask")}

    x = embedding(vocabulary, width)(inputs["ids"]) + embedding(2, width)(inputs["segments"])
    x = norm()(x + embedding(512, width)(keras.ops.cumsum(inputs["mask"], 1) - 1))
    attends_to = keras.ops.expand_dims(keras.ops.cast(inputs["mask"], "bool"), axis=1)
    for _ in range(4):
        x = norm()(x + layers.MultiHeadAttention(num_heads=8, key_dim=64)(x, x, attention_mask=attends_to))
        hidden = layers.Dense(4 * width, activation="gelu")(x)
        x = norm()(x + layers.Dense(width)(hidden))
    pooled = layers.Dense(width, activation="tanh")(x[:, 0])
    model = keras.Model(inputs, {"sequence": x, "logits": layers.Dense(2)(pooled)})
    sampler.redraw(model.trainable_weights)

    def encode(**tensors: tf.Tensor) -> Tensors:
        return dict(model(tensors, training=False))

    first, second, padding = 40, 72, 16
    mask = np.array([[1] * (first + second) + [0] * padding], np.int32)
    segments = np.array([[0] * first + [1] * (second + padding)], np.int32)
    ids = mask * sampler.rng.integers(1, vocabulary, mask.shape, np.int32)
    return Network(encode, {"ids": ids, "segments": segments, "mask": mask})


def _two_convolutions(x: keras.KerasTensor, channels: int) -> keras.KerasTensor:
    for _ in range(2):
        for layer in normalized(layers.Conv2D(channels, 3, padding="same", use_bias=False)):
            x = layer(x)
    return x


def _unet_level(x: keras.KerasTensor, channels: int, levels_below: int) -> keras.KerasTensor:
    x = _two_convolutions(x, channels)
    if levels_below == 0:
        return x
    coarse = _unet_level(layers.MaxPooling2D()(x), 2 * channels, levels_below - 1)
    enlarged = layers.Conv2DTranspose(channels, kernel_size=2, strides=2)(coarse)
    return _two_convolutions(layers.concatenate([enlarged, x]), channels)


def unet(sampler: Sampler) -> Network:
    """A U-Net of 32 to 512 channels, which sorts 128 by 128 pixels into four classes."""
    image = keras.Input([128, 128, 3])
    return convolutional(sampler, keras.Model(image, layers.Conv2D(4, 1)(_unet_level(image, 32, levels_below=4))))
