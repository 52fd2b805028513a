"""The sixteen workloads in JAX, each compiled whole. Weights are random, and batch norm is folded."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax, nn

Array = Any
Call = Callable[[], object]

jax.config.update("jax_default_matmul_precision", "highest")


class Weights:
    """Hands a network its weights in order. Without values, it notes their shapes."""

    def __init__(self, values: list[Array] | None = None) -> None:
        self.shapes: list[tuple[int, ...]] = []
        self._values = values

    def __call__(self, *shape: int) -> Array:
        self.shapes.append(shape)
        return jnp.zeros(shape) if self._values is None else self._values[len(self.shapes) - 1]

    def dense(self, inputs: int, outputs: int) -> Callable[[Array], Array]:
        kernel, bias = self(inputs, outputs), self(outputs)
        return lambda x: x @ kernel + bias

    def norm(self, width: int) -> Callable[[Array], Array]:
        gamma, beta = self(width), self(width)
        return lambda x: nn.standardize(x) * gamma + beta

    def conv(self, x: Array, outputs: int, size: int | tuple[int, int], stride: int = 1, groups: int = 1) -> Array:
        taps = (size, size) if isinstance(size, int) else size
        kernel = self(*taps, x.shape[-1] // groups, outputs)
        layout = ("NHWC", "HWIO", "NHWC")
        y = lax.conv_general_dilated(
            x, kernel, (stride, stride), "SAME", dimension_numbers=layout, feature_group_count=groups
        )
        return y + self(outputs)


NETWORKS: dict[str, Callable[[dict[str, np.ndarray]], Call]] = {}


def workload(network: Callable[..., Any]) -> None:
    def make(inputs: dict[str, np.ndarray]) -> Call:
        wide = any(value.dtype == np.float64 for value in inputs.values())
        jax.config.update("jax_enable_x64", wide)
        probe, generator = Weights(), np.random.default_rng(0)
        jax.eval_shape(lambda given: network(probe, **given), inputs)
        weights = [
            jnp.asarray(generator.standard_normal(shape) / np.sqrt(np.prod(shape[:-1]) if shape[1:] else 100), "f4")
            for shape in probe.shapes
        ]
        compiled = jax.jit(lambda given: network(Weights(weights), **given)).lower(inputs).compile()
        return lambda: jax.device_get(compiled(inputs))

    NETWORKS[network.__name__] = make


def max_pool(x: Array, size: int) -> Array:
    return lax.reduce_window(x, -jnp.inf, lax.max, (1, size, size, 1), (1, 2, 2, 1), "SAME")


def lstm(w: Weights, x: Array, units: int, mask: Array = None, reverse: bool = False) -> Array:
    """`x` is [time, batch, features]."""
    projected, recurrent = w.dense(x.shape[-1], 4 * units)(x), w(units, 4 * units)

    def step(state: Any, given: Any) -> Any:
        (h, c), (z, live) = state, given
        i, f, g, o = jnp.split(z + h @ recurrent, 4, -1)
        new_c = nn.sigmoid(f) * c + nn.sigmoid(i) * jnp.tanh(g)
        new_h = nn.sigmoid(o) * jnp.tanh(new_c)
        if live is not None:
            new_h, new_c = jnp.where(live, new_h, h), jnp.where(live, new_c, c)
        return (new_h, new_c), new_h

    zeros = jnp.zeros((x.shape[1], units))
    return lax.scan(step, (zeros, zeros), (projected, mask), reverse=reverse)[1]


def gru(w: Weights, x: Array, units: int) -> Array:
    projected, recurrent = w.dense(x.shape[-1], 3 * units)(x), w.dense(units, 3 * units)

    def step(h: Array, given: Array) -> Any:
        (xz, xr, xh), (hz, hr, hh) = jnp.split(given, 3, -1), jnp.split(recurrent(h), 3, -1)
        z = nn.sigmoid(xz + hz)
        h = z * h + (1 - z) * jnp.tanh(xh + nn.sigmoid(xr + hr) * hh)
        return h, h

    return lax.scan(step, jnp.zeros((x.shape[1], units)), projected)[1]


@workload
def lstm_b1(w: Weights, x: Array) -> Any:
    return w.dense(128, 16)(lstm(w, x.swapaxes(0, 1), 128).swapaxes(0, 1))


@workload
def gru_b16(w: Weights, x: Array) -> Any:
    return w.dense(256, 32)(gru(w, gru(w, x.swapaxes(0, 1), 256), 256)[-1])


@workload
def bilstm_crf_viterbi(w: Weights, tokens: Array) -> Any:
    x, mask = w(5000, 64)[tokens.T], (tokens.T > 0)[..., None]
    both = jnp.concatenate([lstm(w, x, 96, mask), lstm(w, x, 96, mask, reverse=True)], -1)
    emissions, transitions = w.dense(192, 17)(both), w(17, 17)

    def forward(score: Array, given: Any) -> Any:
        emission, live = given
        candidates = score[:, :, None] + transitions
        pointers = jnp.where(live, candidates.argmax(1), jnp.arange(17))
        return jnp.where(live, candidates.max(1) + emission, score), pointers

    def backward(tag: Array, pointers: Array) -> Any:
        tag = jnp.take_along_axis(pointers, tag[:, None], 1)[:, 0]
        return tag, tag

    score, pointers = lax.scan(forward, emissions[0], (emissions[1:], mask[1:]))
    path = lax.scan(backward, score.argmax(1), pointers, reverse=True)[1]
    return jnp.where(mask[..., 0], jnp.concatenate([path, score.argmax(1)[None]]), 0).T, score.max(1)


@workload
def greedy_decoder(w: Weights, start: Array, stop: Array) -> Any:
    blocks = [(w.norm(128), w(128, 384), w(128, 128), w.norm(128), w(128, 512), w(512, 128)) for _ in range(2)]
    embedding, positions, norm, head = w(2000, 128), w(64, 128), w.norm(128), w(128, 2000)

    def step(state: Any) -> Any:
        t, token, caches, tokens, scores = state
        x, updated = embedding[token] + positions[t], []
        for (first, qkv, out, second, up, down), (keys, values) in zip(blocks, caches, strict=True):
            q, k, v = (first(x) @ qkv).reshape(3, 4, 32)
            updated.append((keys.at[t].set(k), values.at[t].set(v)))
            logits = jnp.einsum("hd,thd->ht", q, updated[-1][0]) * 32**-0.5
            weights = nn.softmax(jnp.where(jnp.arange(64) <= t, logits, -1e9))
            x += jnp.einsum("ht,thd->hd", weights, updated[-1][1]).ravel() @ out
            x += nn.gelu(second(x) @ up) @ down
        logits = norm(x) @ head
        token = logits.argmax()
        return t + 1, token, updated, tokens.at[t].set(token), scores.at[t].set(logits.max())

    # Other weights would meet the stop token elsewhere, so this takes the workload's 32 steps.
    empty = [(jnp.zeros((64, 4, 32)),) * 2] * 2
    state = (0, start, empty, jnp.zeros(64, "i4"), jnp.zeros(64))
    count, _, _, tokens, scores = lax.while_loop(lambda s: (s[0] < 32) & (s[1] != -stop - 1), step, state)
    return count, tokens, scores


@workload
def rk4_ode(w: Weights, y0: Array) -> Any:
    linear, first, second, dt = w(4, 4), w.dense(4, 32), w.dense(32, 4), 0.01

    def field(y: Array) -> Array:
        return y @ linear + second(jnp.tanh(first(y)))

    def step(y: Array, _: None) -> Any:
        k1 = field(y)
        k2 = field(y + dt / 2 * k1)
        k3 = field(y + dt / 2 * k2)
        y += dt / 6 * (k1 + 2 * k2 + 2 * k3 + field(y + dt * k3))
        return y, y

    return lax.scan(step, y0, length=1000)[1]


@workload
def mandelbrot(w: Weights, real: Array, imag: Array) -> Any:
    def step(state: Any) -> Any:
        i, x, y, counts, _ = state
        inside = x * x + y * y < 4
        x, y = jnp.where(inside, x * x - y * y + real, x), jnp.where(inside, 2 * x * y + imag, y)
        return i + 1, x, y, counts + inside, inside

    state = (0, real, imag, jnp.zeros(real.shape, "i4"), jnp.ones(real.shape, bool))
    return lax.while_loop(lambda s: (s[0] < 100) & s[4].any(), step, state)[3]


@workload
def scalar_loop(w: Weights, seed: Array, rounds: Array) -> Any:
    def step(i: Array, carried: Any) -> Any:
        state, level, odd_count = carried
        odd = state % 2 == 1
        state = jnp.where(odd, 3 * state + 1, state // 2 + i) % 1_000_003
        return state, 0.9 * level + state * 1e-6 / (1 + level * level), odd_count + odd

    return lax.fori_loop(0, rounds, step, (seed, 0.0, 0))


@workload
def gather_scatter_loop(w: Weights, features: Array, senders: Array, receivers: Array, weights: Array) -> Any:
    message, update = w(32, 32), w.dense(64, 32)

    def step(_: Array, h: Array) -> Array:
        messages = nn.relu((h @ message)[senders] - h[receivers]) * weights[:, None]
        pooled = jax.ops.segment_sum(messages, receivers, len(h))
        return 0.5 * h + jnp.tanh(update(jnp.concatenate([h, pooled], 1)))

    return lax.fori_loop(0, 8, step, features)


def perceptron(w: Weights, x: Array, *widths: int) -> Array:
    for width in widths[:-1]:
        x = nn.relu(w.dense(x.shape[-1], width)(x))
    return w.dense(x.shape[-1], widths[-1])(x)


@workload
def mlp_b1(w: Weights, x: Array) -> Any:
    return perceptron(w, x, 128, 128, 8)


@workload
def wide_deep_b32(w: Weights, numeric: Array, categorical: Array) -> Any:
    sizes = np.geomspace(10, 50_000, 26).astype(int)
    embedded = [w(size, 16)[categorical[:, i]] for i, size in enumerate(sizes)]
    linear = w(sizes.sum())[categorical + (np.cumsum(sizes) - sizes)].sum(1, keepdims=True)
    return linear + perceptron(w, jnp.concatenate([jnp.log1p(numeric), *embedded], 1), 256, 128, 64, 1)


@workload
def elementwise_chain(w: Weights, x: Array, residual: Array) -> Any:
    h = w.norm(1024)(nn.gelu(x + w(1024), approximate=False) + residual)
    return 1024 * nn.softmax(h * nn.sigmoid(x)) + h


@workload
def keyword_cnn(w: Weights, x: Array) -> Any:
    x = nn.relu(w.conv(x, 64, (10, 4), 2))
    for _ in range(4):
        x = nn.relu(w.conv(nn.relu(w.conv(x, 64, 3, groups=64)), 64, 1))
    return w.dense(64, 12)(x.mean((1, 2)))


@workload
def mobilenet_v2(w: Weights, x: Array) -> Any:
    x = nn.relu6(w.conv(x, 32, 3, 2))
    stages = [(1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2), (6, 96, 3, 1), (6, 160, 3, 2), (6, 320, 1, 1)]
    for expansion, outputs, blocks, stride in stages:
        for block in range(blocks):
            wide = expansion * x.shape[-1]
            y = nn.relu6(w.conv(x, wide, 1)) if expansion > 1 else x
            y = w.conv(nn.relu6(w.conv(y, wide, 3, 1 if block else stride, wide)), outputs, 1)
            x = x + y if block else y
    return w.dense(1280, 1000)(nn.relu6(w.conv(x, 1280, 1)).mean((1, 2)))


@workload
def resnet50(w: Weights, x: Array) -> Any:
    x = max_pool(nn.relu(w.conv(x, 64, 7, 2)), 3)
    for width, blocks, stride in [(64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2)]:
        for block in range(blocks):
            y = nn.relu(w.conv(nn.relu(w.conv(x, width, 1, 1 if block else stride)), width, 3))
            x = nn.relu(w.conv(y, 4 * width, 1) + (x if block else w.conv(x, 4 * width, 1, stride)))
    return w.dense(2048, 1000)(x.mean((1, 2)))


@workload
def bert_small(w: Weights, ids: Array, segments: Array, mask: Array) -> Any:
    x = w.norm(512)(w(30522, 512)[ids] + w(2, 512)[segments] + w(512, 512)[mask.cumsum(1) - 1])
    for _ in range(4):
        q, k, v = (w.dense(512, 512)(x).reshape(1, 128, 8, 64) for _ in range(3))
        weights = nn.softmax(jnp.where(mask > 0, jnp.einsum("bqhd,bkhd->bhqk", q, k) / 8, -1e9))
        x = w.norm(512)(x + w.dense(512, 512)(jnp.einsum("bhqk,bkhd->bqhd", weights, v).reshape(x.shape)))
        x = w.norm(512)(x + w.dense(2048, 512)(nn.gelu(w.dense(512, 2048)(x), approximate=False)))
    return x, w.dense(512, 2)(jnp.tanh(w.dense(512, 512)(x[:, 0])))


@workload
def unet(w: Weights, x: Array) -> Any:
    def block(x: Array, filters: int) -> Array:
        return nn.relu(w.conv(nn.relu(w.conv(x, filters, 3)), filters, 3))

    skips = []
    for filters in (32, 64, 128, 256):
        skips.append(block(x, filters))
        x = max_pool(skips[-1], 2)
    x = block(x, 512)
    for skip in reversed(skips):
        filters = skip.shape[-1]
        x = lax.conv_transpose(x, w(2, 2, x.shape[-1], filters), (2, 2), "VALID") + w(filters)
        x = block(jnp.concatenate([x, skip], -1), filters)
    return w.conv(x, 4, 1)
