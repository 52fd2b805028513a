"""Networks whose time goes into `tf.while_loop`."""

import keras
import numpy as np
import tensorflow as tf
import tf_keras
from keras import layers

from suite.models.layers import LayerNorm, embedding, logits_of
from suite.models.network import Network, Tensors
from suite.models.sampler import Sampler


def lstm_b1(sampler: Sampler) -> Network:
    """Keras 3's LSTM of 128 units, over one sequence of 100 steps."""
    example = sampler.normal(1, 100, 64)
    model = keras.Sequential([keras.Input(example.shape[1:])])
    model.add(layers.LSTM(128, return_sequences=True))
    model.add(layers.Dense(16))
    sampler.redraw(model.trainable_weights)
    return logits_of(model, example)


def gru_b16(sampler: Sampler) -> Network:
    """Two of Keras 2's GRUs of 256 units, over 16 sequences of 64 steps."""
    example = sampler.normal(16, 64, 80)
    model = tf_keras.Sequential([tf_keras.Input(example.shape[1:])])
    for is_first in (True, False):
        model.add(tf_keras.layers.GRU(256, return_sequences=is_first))
    model.add(tf_keras.layers.Dense(32))
    sampler.redraw(model.trainable_weights)
    return logits_of(model, example)


def _viterbi(emissions: tf.Tensor, present: tf.Tensor, transitions: tf.Variable) -> Tensors:
    """The likeliest tags for `emissions` [step, sentence, tag]. Padding, where `present` is false, gets tag 0."""
    steps, sentences, tags = emissions.shape
    best = emissions[0]
    origins = tf.TensorArray(tf.int32, steps - 1, element_shape=[sentences, tags])
    for step in tf.range(1, steps):
        moves = tf.expand_dims(best, 2) + transitions
        advances = tf.expand_dims(present[step], 1)
        best = tf.where(advances, emissions[step] + tf.reduce_max(moves, axis=1), best)
        origin = tf.argmax(moves, axis=1, output_type=tf.int32)
        origins = origins.write(step - 1, tf.where(advances, origin, tf.range(tags)))

    current = tf.argmax(best, axis=1, output_type=tf.int32)
    chosen = tf.TensorArray(tf.int32, steps, element_shape=[sentences]).write(steps - 1, current)
    for step in tf.range(steps - 2, -1, -1):
        current = tf.gather(origins.read(step), current, batch_dims=1)
        chosen = chosen.write(step, current)
    return {"score": tf.reduce_max(best, axis=1), "tags": tf.transpose(tf.where(present, chosen.stack(), 0))}


def bilstm_crf_viterbi(sampler: Sampler) -> Network:
    """A tagger of eight padded sentences: a bidirectional LSTM, and Viterbi's algorithm over 17 tags."""
    model = keras.Sequential([keras.Input([64], dtype="int32"), embedding(5000, 64, mask_zero=True)])
    model.add(layers.Bidirectional(layers.LSTM(96, return_sequences=True)))
    model.add(layers.Dense(17))
    sampler.redraw(model.trainable_weights)
    transitions = sampler.variable(17, 17, deviation=0.2)

    def tag(tokens: tf.Tensor) -> Tensors:
        return _viterbi(tf.transpose(model(tokens, training=False), [1, 0, 2]), tf.transpose(tokens > 0), transitions)

    lengths = [64, 58, 52, 46, 39, 33, 27, 20]
    sentences = [np.pad(sampler.rng.integers(1, 5000, length), (0, 64 - length)) for length in lengths]
    return Network(tag, {"tokens": np.array(sentences, np.int32)})


def _put(array: tf.Tensor, index: tf.Tensor, row: tf.Tensor) -> tf.Tensor:
    return tf.tensor_scatter_nd_update(array, [[index]], tf.expand_dims(row, 0))


class _DecoderLayer:
    """A transformer layer for one token. Its cache is a pair of keys and values, each [position, head, depth]."""

    WIDTH, HEADS, DEPTH = 128, 4, 32

    def __init__(self, sampler: Sampler) -> None:
        self._attention_norm, self._mlp_norm = LayerNorm(sampler, self.WIDTH), LayerNorm(sampler, self.WIDTH)
        self._split = sampler.kernel(self.WIDTH, 3 * self.WIDTH)
        self._merge = sampler.kernel(self.WIDTH, self.WIDTH)
        self._expand = sampler.kernel(self.WIDTH, 4 * self.WIDTH)
        self._contract = sampler.kernel(4 * self.WIDTH, self.WIDTH)

    def __call__(self, x: tf.Tensor, position: tf.Tensor, cache: list[tf.Tensor]) -> tuple[tf.Tensor, list[tf.Tensor]]:
        projected = tf.matmul(self._attention_norm(x), self._split)
        query, key, value = tf.unstack(tf.reshape(projected, [3, self.HEADS, self.DEPTH]))
        keys, values = _put(cache[0], position, key), _put(cache[1], position, value)
        affinity = tf.einsum("hd,phd->hp", query, keys) * self.DEPTH**-0.5
        attention = tf.nn.softmax(tf.where(tf.range(len(keys)) <= position, affinity, -1e9))
        context = tf.reshape(tf.einsum("hp,phd->hd", attention, values), [1, self.WIDTH])
        x = x + tf.matmul(context, self._merge)
        hidden = tf.nn.gelu(tf.matmul(self._mlp_norm(x), self._expand), approximate=True)
        return x + tf.matmul(hidden, self._contract), [keys, values]


def greedy_decoder(sampler: Sampler) -> Network:
    """Two transformer layers with a key-value cache, which generate until their 32nd token is the one to stop at."""
    vocabulary, capacity, wanted, width = 2000, 64, 32, _DecoderLayer.WIDTH
    words, places = sampler.variable(vocabulary, width), sampler.variable(capacity, width)
    lower, upper = _DecoderLayer(sampler), _DecoderLayer(sampler)
    final_norm, unembedding = LayerNorm(sampler, width), sampler.kernel(width, vocabulary)

    def generate(start: tf.Tensor, stop: tf.Tensor) -> Tensors:
        count, last = tf.constant(0), start
        tokens, scores = tf.zeros(capacity, tf.int32), tf.zeros(capacity)
        lower_cache = upper_cache = 2 * [tf.zeros([capacity, _DecoderLayer.HEADS, _DecoderLayer.DEPTH])]
        while tf.logical_and(count < capacity, last != stop):
            x = tf.expand_dims(tf.gather(words, last) + tf.gather(places, count), 0)
            x, lower_cache = lower(x, count, lower_cache)
            x, upper_cache = upper(x, count, upper_cache)
            logits = tf.matmul(final_norm(x), unembedding)[0]
            last = tf.argmax(logits, output_type=tf.int32)
            tokens, scores = _put(tokens, count, last), _put(scores, count, tf.reduce_max(logits))
            count += 1
        return {"count": count, "scores": scores, "tokens": tokens}

    traced = tf.function(generate)
    for first in range(vocabulary):
        *earlier, final = traced(tf.constant(first), tf.constant(-1))["tokens"].numpy()[:wanted]
        if final not in (first, *earlier):
            return Network(generate, {"start": np.array(first, np.int32), "stop": np.array(final)}, open_dimensions=0)
    raise ValueError(f"no first token leads to a token that is new at step {wanted}")


def rk4_ode(sampler: Sampler) -> Network:
    """1,000 steps of Runge-Kutta in four dimensions, through a field that is linear but for a small perceptron."""
    steps, h = 1000, 0.01
    mixing = sampler.normal(4, 4)
    # An antisymmetric matrix rotates, and the diagonal damps, so that the solution stays bounded.
    rotation = tf.Variable(mixing - mixing.T - np.identity(4, np.float32) / 5)
    hidden, hidden_bias = sampler.kernel(4, 32), sampler.bias(32)
    output, output_bias = sampler.variable(32, 4, deviation=0.05), sampler.bias(4)

    def slope(y: tf.Tensor) -> tf.Tensor:
        return tf.matmul(y, rotation) + tf.matmul(tf.tanh(tf.matmul(y, hidden) + hidden_bias), output) + output_bias

    def integrate(y0: tf.Tensor) -> Tensors:
        states, y = tf.TensorArray(tf.float32, steps), y0
        for step in tf.range(steps):
            slopes = [slope(y)]
            for share in (0.5, 0.5, 1):
                slopes.append(slope(y + share * h * slopes[-1]))
            y = y + h / 6 * (slopes[0] + 2 * slopes[1] + 2 * slopes[2] + slopes[3])
            states = states.write(step, y)
        return {"trajectory": states.stack()}

    return Network(integrate, {"y0": sampler.normal(1, 4)}, open_dimensions=0)


def mandelbrot(_: Sampler) -> Network:
    """Up to 100 iterations on a grid of 256 by 256, in float64, where rounding does not change the counts."""

    def escape_times(real: tf.Tensor, imag: tf.Tensor) -> Tensors:
        z_real, z_imag, iteration = real, imag, tf.constant(0)
        bounded, counts = tf.ones_like(real, tf.bool), tf.zeros_like(real, tf.int32)
        while iteration < 100 and tf.reduce_any(bounded):
            real_squared, imag_squared = z_real * z_real, z_imag * z_imag
            bounded = real_squared + imag_squared < 4
            z_imag = tf.where(bounded, 2 * z_real * z_imag + imag, z_imag)
            z_real = tf.where(bounded, real_squared - imag_squared + real, z_real)
            counts += tf.cast(bounded, tf.int32)
            iteration += 1
        return {"counts": counts}

    imag, real = np.mgrid[-1.3:1.3:256j, -2.1:0.7:256j]
    return Network(escape_times, {"real": real, "imag": imag}, open_dimensions=0)


def scalar_loop(_: Sampler) -> Network:
    """100,000 iterations on three scalars: a walk in the manner of Collatz, and a nonlinear average of it."""

    def walk(seed: tf.Tensor, rounds: tf.Tensor) -> Tensors:
        n, odd_count, level = seed, tf.constant(0), tf.constant(0.0)
        for iteration in tf.range(rounds):
            is_odd = tf.equal(n % 2, 1)
            odd_count += tf.cast(is_odd, tf.int32)
            n = tf.where(is_odd, n * 3 + 1, n // 2 + iteration) % 1_000_003
            level = level * 0.9 + 1e-6 * tf.cast(n, tf.float32) / (level * level + 1)
        return {"level": level, "odd_count": odd_count, "state": n}

    return Network(walk, {"seed": np.array(27, np.int32), "rounds": np.array(100_000, np.int32)}, open_dimensions=0)


def gather_scatter_loop(sampler: Sampler) -> Network:
    """A graph network, which passes messages eight times along 16,000 edges among 2,000 nodes."""
    to_message, to_state, bias = sampler.kernel(32, 32), sampler.kernel(64, 32), sampler.bias(32)

    def propagate(features: tf.Tensor, senders: tf.Tensor, receivers: tf.Tensor, weights: tf.Tensor) -> Tensors:
        state = features
        for _ in tf.range(8):
            sent = tf.gather(tf.matmul(state, to_message), senders)
            messages = tf.expand_dims(weights, 1) * tf.nn.relu(sent - tf.gather(state, receivers))
            received = tf.math.unsorted_segment_sum(messages, receivers, num_segments=tf.shape(state)[0])
            state = state * 0.5 + tf.tanh(tf.matmul(tf.concat([state, received], axis=1), to_state) + bias)
        return {"embeddings": state}

    ends = {key: sampler.rng.integers(2000, size=16_000, dtype=np.int32) for key in ("senders", "receivers")}
    weights = sampler.rng.random(16_000, np.float32) / 4
    return Network(propagate, {"features": sampler.normal(2000, 32), "weights": weights, **ends})
