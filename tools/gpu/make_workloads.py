"""Exports the benchmark's workloads with weights that repeat, so that their archive is small.

Usage: make_workloads.py MAKE_MODELS OUT_DIR
"""

import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

import numpy as np

PERIOD = 16381  # A prime, so that the rows of a matrix still differ.


class RepeatingGenerator:
    """A NumPy generator whose large normal samples are periodic."""

    def __init__(self, generator: np.random.Generator) -> None:
        self._generator = generator

    def standard_normal(self, shape: tuple[int, ...]) -> np.ndarray:
        return np.resize(self._generator.standard_normal(min(int(np.prod(shape)), PERIOD)), shape)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._generator, name)


def repeating(build: Callable[[Any], Any]) -> Callable[[np.random.Generator], Any]:
    return lambda generator: build(RepeatingGenerator(generator))


def main() -> None:
    path = sys.argv.pop(1)
    make_models = ModuleType("make_models")
    make_models.__file__ = path
    sys.modules["make_models"] = make_models
    SourceFileLoader("make_models", path).exec_module(make_models)
    make_models.main({name: repeating(build) for name, build in make_models.WORKLOADS.items()})


if __name__ == "__main__":
    main()
