"""Networks in JAX, which reach TensorFlow through jax2tf."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import tensorflow as tf
from jax import lax
from jax.experimental import jax2tf

from suite.folder import Array, Arrays
from suite.models.network import Network
from suite.models.sampler import Sampler

Results = dict[str, jax.Array]
HEADS = 4


class Parameters:
    """Gives a network each weight by name. A name that `values` lacks gets a new sample, so a first call fills it."""

    def __init__(self, sampler: Sampler, values: dict[str, Any]) -> None:
        self._sampler, self._values = sampler, values

    def get(self, name: str, *shape: int, mean: float = 0, deviation: float = 1) -> jax.Array:
        if name not in self._values:
            self._values[name] = self._sampler.normal(*shape, mean=mean, deviation=deviation)
        return jnp.asarray(self._values[name])

    def bias(self, name: str, size: int, mean: float = 0) -> jax.Array:
        return self.get(name, size, mean=mean, deviation=0.1)

    def dense(self, name: str, x: jax.Array, width: int) -> jax.Array:
        kernel = self.get(f"{name}.kernel", x.shape[-1], width, deviation=x.shape[-1] ** -0.5)
        return jnp.matmul(x, kernel) + self.bias(f"{name}.bias", width)

    def layer_norm(self, name: str, x: jax.Array) -> jax.Array:
        scale, offset = self.bias(f"{name}.scale", x.shape[-1], mean=1), self.bias(f"{name}.offset", x.shape[-1])
        return scale * jax.nn.standardize(x) + offset

    def normalized_convolution(self, name: str, x: jax.Array, size: int, channels: int, stride: int) -> jax.Array:
        depth = x.shape[-1]
        kernel = self.get(f"{name}.kernel", size, size, depth, channels, deviation=(size * size * depth) ** -0.5)
        x = lax.conv_general_dilated(x, kernel, [stride, stride], "SAME", dimension_numbers=("NHWC", "HWIO", "NHWC"))
        bias, mean, offset = (self.bias(f"{name}.{part}", channels) for part in ("bias", "mean", "offset"))
        variance, scale = (self.bias(f"{name}.{part}", channels, mean=1) for part in ("variance", "scale"))
        return (x + bias - mean) * (scale * lax.rsqrt(variance + 1e-5)) + offset


def _converted(sampler: Sampler, network: Callable[..., Results], example: Arrays, *, open_batch: bool) -> Network:
    def apply(weights: dict[str, Any], inputs: dict[str, Any]) -> Results:
        return network(Parameters(sampler, weights), **inputs)

    arrays: dict[str, Array] = {}
    jax.eval_shape(lambda inputs: apply(arrays, inputs), example)
    variables = {name: tf.Variable(array) for name, array in arrays.items()}
    shapes = [None, "batch, ..."] if open_batch else None
    converted = jax2tf.convert(apply, polymorphic_shapes=shapes, with_gradient=False)
    function = tf.autograph.experimental.do_not_convert(lambda **inputs: converted(variables, inputs))
    return Network(function, example, int(open_batch), jax_function=lambda **inputs: apply(arrays, inputs))


def _project(p: Parameters, name: str, x: jax.Array) -> list[jax.Array]:
    """The queries, keys and values of `x` [batch, position, width], each as [batch, head, position, depth]."""
    batch, length, width = x.shape
    joined = p.dense(f"{name}.qkv", p.layer_norm(f"{name}.attention_norm", x), 3 * width)
    return [part.swapaxes(1, 2) for part in jnp.unstack(joined.reshape(batch, length, 3, HEADS, -1), axis=2)]


def _attend(p: Parameters, name: str, x: jax.Array, qkv: list[jax.Array], visible: jax.Array) -> jax.Array:
    """The rest of a transformer layer, after `_project`."""
    queries, keys, values = qkv
    width = x.shape[-1]
    affinity = jnp.einsum("bhqd,bhkd->bhqk", queries, keys) * (width // HEADS) ** -0.5
    context = jnp.einsum("bhqk,bhkd->bqhd", jax.nn.softmax(jnp.where(visible, affinity, -1e9)), values)
    x = x + p.dense(f"{name}.merge", context.reshape(x.shape), width)
    hidden = jax.nn.gelu(p.dense(f"{name}.expand", p.layer_norm(f"{name}.mlp_norm", x), 4 * width))
    return x + p.dense(f"{name}.contract", hidden, width)


def jax_encoder(sampler: Sampler) -> Network:
    """Four transformer layers of width 256, on one text that is padded to 128 tokens."""

    def encode(p: Parameters, ids: jax.Array) -> Results:
        x = p.get("words", 8000, 256)[ids] + p.get("places", 128, 256)
        for name in "abcd":
            x = _attend(p, name, x, _project(p, name, x), jnp.expand_dims(ids > 0, (1, 2)))
        sequence = p.layer_norm("final", x)
        return {"logits": p.dense("classes", sequence[:, 0], 8), "sequence": sequence}

    ids = np.pad(sampler.rng.integers(1, 8000, (1, 112), np.int32), [(0, 0), (0, 16)])
    return _converted(sampler, encode, {"ids": ids}, open_batch=True)


def jax_decoder(sampler: Sampler) -> Network:
    """Four transformer layers of width 128 with a key-value cache, which generate 32 tokens in a scan."""
    steps, width, vocabulary = 32, 128, 2000

    def generate(p: Parameters, first: jax.Array) -> Results:
        def step(carried: tuple[jax.Array, dict[str, Any]], position: jax.Array) -> tuple[Any, Results]:
            last, caches = carried[0], dict(carried[1])
            x = p.get("words", vocabulary, width)[last][:, None] + p.get("places", steps, width)[position]
            for name, (keys, values) in caches.items():
                query, key, value = _project(p, name, x)
                keys = lax.dynamic_update_index_in_dim(keys, key, position, axis=2)
                values = lax.dynamic_update_index_in_dim(values, value, position, axis=2)
                x = _attend(p, name, x, [query, keys, values], jnp.arange(steps) <= position)
                caches[name] = keys, values
            likelihoods = jax.nn.log_softmax(p.dense("unembedding", p.layer_norm("final", x[:, 0]), vocabulary))
            chosen = jnp.argmax(likelihoods, axis=1)
            return (chosen, caches), {"scores": jnp.max(likelihoods, axis=1), "tokens": chosen}

        blank = jnp.zeros([len(first), HEADS, steps, width // HEADS])
        _, by_step = lax.scan(step, (first, dict.fromkeys("abcd", (blank, blank))), jnp.arange(steps))
        return {key: array.T for key, array in by_step.items()}

    return _converted(sampler, generate, {"first": np.ones(1, np.int32)}, open_batch=False)


def jax_resnet18(sampler: Sampler) -> Network:
    """ResNet-18 on one image of 224 by 224."""

    def classify(p: Parameters, image: jax.Array) -> Results:
        x = jax.nn.relu(p.normalized_convolution("stem", image, 7, 64, stride=2))
        x = lax.reduce_window(x, -np.inf, lax.max, [1, 3, 3, 1], [1, 2, 2, 1], "SAME")
        for block, channels in enumerate([64, 64, 128, 128, 256, 256, 512, 512]):
            stride = channels // x.shape[-1]
            shortcut = x if stride == 1 else p.normalized_convolution(f"{block}.shortcut", x, 1, channels, stride)
            x = jax.nn.relu(p.normalized_convolution(f"{block}.first", x, 3, channels, stride))
            x = jax.nn.relu(p.normalized_convolution(f"{block}.second", x, 3, channels, stride=1) + shortcut)
        return {"logits": p.dense("classes", jnp.mean(x, axis=(1, 2)), 1000)}

    return _converted(sampler, classify, {"image": sampler.normal(1, 224, 224, 3)}, open_batch=True)


def jax_physics(sampler: Sampler) -> Network:
    """1,000 steps of 32 masses that hang from each other by springs. `jax.value_and_grad` gives the forces."""
    masses, h, friction = 32, 0.002, 0.5

    def simulate(p: Parameters, positions: jax.Array, velocities: jax.Array) -> Results:
        mass, stiffness = p.bias("mass", masses, mean=1), p.get("stiffness", masses, mean=200, deviation=25)

        @jax.value_and_grad
        def potential(points: jax.Array) -> jax.Array:
            stretch = jnp.linalg.norm(jnp.diff(points, axis=0, prepend=0.0), axis=1) - 1
            return jnp.sum(0.5 * stiffness * stretch**2 + mass * points[:, 2])

        def step(carried: tuple[jax.Array, jax.Array], _: None) -> tuple[tuple[jax.Array, jax.Array], jax.Array]:
            points, speeds = carried
            stored, slope = potential(points)
            speeds = speeds - h * (slope / mass[:, None] + friction * speeds)
            return (points + h * speeds, speeds), stored + 0.5 * jnp.sum(mass[:, None] * speeds**2)

        final, energies = lax.scan(step, (positions, velocities), length=1000)
        return {"energies": energies, "positions": final[0]}

    slanted = np.outer(np.arange(1, masses + 1), [0.3, 0, -1]).astype(np.float32)
    example = {"positions": slanted, "velocities": sampler.normal(masses, 3, deviation=0.5)}
    return _converted(sampler, simulate, example, open_batch=False)
