"""Traces for Perfetto."""

import contextlib
from collections.abc import Iterator

from runnel._library import checked, library, take_bytes
from runnel._model import PathLike


@contextlib.contextmanager
def trace(path: PathLike) -> Iterator[None]:
    """Records what all models and threads do in the block, and writes it to `path` even if the block raises."""
    checked(library.Runnel_StartTrace)
    try:
        yield
    finally:
        document = take_bytes(checked(library.Runnel_StopTrace))
        with open(path, "wb") as file:
            file.write(document)
