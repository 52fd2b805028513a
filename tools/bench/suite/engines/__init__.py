"""A module for each library that can run a workload. Each has `load(job) -> Loaded`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from suite.folder import Arrays, Folder
from suite.workloads import Pretrained


@dataclass(frozen=True)
class Job:
    folder: Folder
    model: Path  # The file or folder in the engine's own format.
    inputs: Arrays
    pretrained: Pretrained | None
    precision: str
    threads: int  # Zero leaves the choice to the engine.
    library: Path | None  # A build of Runnel.


@dataclass(frozen=True)
class Loaded:
    call: Callable[[], object]  # What is timed. It leaves the outputs in the engine's own memory where it can.
    answer: Callable[[], Arrays]  # Makes a call, and returns the outputs by their keys in the signature.
