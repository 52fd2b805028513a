"""A network before it is exported."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import tensorflow as tf

from suite.folder import Arrays

Tensors = dict[str, tf.Tensor]


@dataclass(frozen=True)
class Network:
    function: Callable[..., Tensors]  # Takes the inputs by their keys in the signature.
    inputs: Arrays
    # How many leading dimensions of each input the SavedModel leaves open. Keras leaves the batch size open.
    open_dimensions: int = 1
    needs_xla: bool = False
    jax_function: Callable[..., Any] | None = None  # What `function` was converted from, with its weights bound.

    def specs(self, *, fixed_shapes: bool) -> dict[str, tf.TensorSpec]:
        count = 0 if fixed_shapes else self.open_dimensions
        return {
            key: tf.TensorSpec((None,) * count + array.shape[count:], array.dtype, key)
            for key, array in self.inputs.items()
        }

    def trace(self, *, fixed_shapes: bool, xla: bool = False) -> tuple[Any, tf.Module]:
        """Returns the concrete function, and the owner of its variables that TensorFlow's exporters ask for."""
        function = tf.function(self.function, jit_compile=xla or self.needs_xla or None)
        concrete = function.get_concrete_function(**self.specs(fixed_shapes=fixed_shapes))
        owner = tf.Module()
        owner.weights = list(concrete.variables)
        return concrete, owner
