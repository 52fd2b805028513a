"""Sets Runnel against an installed TensorFlow."""

import dataclasses
import math
import os
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from runnel._library import Error
from runnel._model import PathLike, Settings, TensorSpec, absolute_path, load
from runnel._tensors import Array

if TYPE_CHECKING:
    from typing import Unpack  # Python 3.10 lacks it.

# By the bytes of a float. They allow for rounding to build up over a deep network.
TOLERANCES = {2: 2e-2, 4: 1e-4, 8: 1e-9}


@dataclasses.dataclass(frozen=True)
class Difference:
    """The largest for one output. It is infinite where shapes, strings, NaN or infinities differ."""

    absolute: float
    relative: float  # To the largest magnitude in TensorFlow's output.
    agrees: bool  # Floats within rounding, and all else exactly.


@dataclasses.dataclass(frozen=True)
class Report:
    differences: dict[str, Difference]
    runnel_seconds: float  # The median for a steady call, as is the next.
    tensorflow_seconds: float
    precision: str = "exact"
    exact_seconds: float | None = None  # Runnel's own at the precision "exact", where another was chosen.

    @property
    def agrees(self) -> bool:
        return all(difference.agrees for difference in self.differences.values())

    @property
    def speedup(self) -> float:
        return self.tensorflow_seconds / self.runnel_seconds

    def __str__(self) -> str:
        lines = [
            f"{key}: {'agrees' if it.agrees else 'DIFFERS'}; the largest difference is {it.absolute:.2g}, "
            f"or {it.relative:.2g} of the largest value"
            for key, it in self.differences.items()
        ]
        times = f"{1e3 * self.runnel_seconds:.3g} ms a call, against {1e3 * self.tensorflow_seconds:.3g} ms"
        lines.append(f"Runnel is {self.speedup:.3g} times as fast as TensorFlow: {times}")
        if self.exact_seconds is not None:
            gain, exact = self.exact_seconds / self.runnel_seconds, 1e3 * self.exact_seconds
            lines.append(f"{self.precision} is {gain:.3g} times as fast as exact, which takes {exact:.3g} ms")
        return "\n".join(lines)


def compare(got: Array, want: Array) -> Difference:
    unlike = Difference(math.inf, math.inf, agrees=False)
    if got.shape != want.shape:
        return unlike
    if got.dtype == object:
        return Difference(0, 0, agrees=True) if np.array_equal(got, want) else unlike
    ours, theirs = (array.astype(np.complex128 if got.dtype.kind == "c" else np.float64) for array in (got, want))
    finite = np.isfinite(ours) & np.isfinite(theirs)
    if not np.array_equal(ours[~finite], theirs[~finite], equal_nan=True):
        return unlike
    absolute = float(np.abs(ours[finite] - theirs[finite]).max(initial=0))
    relative = absolute / (float(np.abs(theirs[finite]).max(initial=0)) or 1)
    if got.dtype.kind not in "fc":
        return Difference(absolute, relative, np.array_equal(got, want))
    return Difference(absolute, relative, relative <= TOLERANCES[want.real.dtype.itemsize])


def _invent(key: str, spec: TensorSpec, random: np.random.Generator) -> Array:
    if spec.shape is None or spec.dtype is None or spec.dtype == object:
        raise Error("INVALID_ARGUMENT", f"input '{key}' is text or has no fixed rank, so it must be given in `inputs`")
    shape = [1 if size is None else size for size in spec.shape]
    return np.asarray(random.random(shape) if spec.dtype.kind in "fc" else random.integers(2, size=shape), spec.dtype)


def _tensorflow_session(path: Path, tags: Sequence[str] | None) -> Any:
    import tensorflow as tf
    from google.protobuf import text_format
    from tensorflow.python.saved_model.loader_impl import parse_saved_model

    v1 = tf.compat.v1
    session = v1.Session(graph=tf.Graph(), config=v1.ConfigProto(allow_soft_placement=True, device_count={"GPU": 0}))
    with session.graph.as_default():
        if path.is_dir() or path.stem == "saved_model":
            folder = os.fspath(path if path.is_dir() else path.parent)
            graphs = parse_saved_model(folder).meta_graphs
            v1.saved_model.load(
                session, tags or (graphs[0].meta_info_def.tags if len(graphs) == 1 else ["serve"]), folder
            )
        elif path.name.endswith("txt"):
            tf.import_graph_def(text_format.Parse(path.read_text("utf-8-sig"), v1.GraphDef()), name="")
        else:
            tf.import_graph_def(v1.GraphDef.FromString(path.read_bytes()), name="")
    return session


def _median_seconds(call: Callable[[], object], seconds: float) -> float:
    """Calls for twice `seconds`, of which the first half warms up."""
    times: list[float] = []
    warm = time.perf_counter() + seconds
    while (start := time.perf_counter()) < warm + seconds or len(times) < 3:
        call()
        if start >= warm:
            times.append(time.perf_counter() - start)
    return statistics.median(times)


def verify(
    path: PathLike,
    inputs: Mapping[str, object] | None = None,
    *,
    signature: str | None = None,
    tags: str | Sequence[str] | None = None,
    seconds: float = 1,
    **settings: "Unpack[Settings]",
) -> Report:
    """Runs a model on Runnel and on TensorFlow's CPU kernels, and times each for `seconds`.

    An input that is not given is random: floats from 0 to 1, or integers that are 0 or 1. A free size is 1.
    """
    path = absolute_path(path)
    model = load(path, tags=tags, **settings)
    if signature is not None and signature not in model.signatures:
        raise Error("NOT_FOUND", f"there is no signature '{signature}'; the model has {', '.join(model.signatures)}")
    chosen = model.default_signature if signature is None else model.signatures[signature]
    random, given = np.random.default_rng(0), dict(inputs or {})
    given |= {key: _invent(key, spec, random) for key, spec in chosen.inputs.items() if key not in given}
    first = chosen.run(given)
    arrays = {key: np.asarray(value, chosen.inputs[key].dtype) for key, value in given.items()}

    with _tensorflow_session(Path(path), tags.split(",") if isinstance(tags, str) else tags) as session:
        fetches = {key: spec.tensor for key, spec in chosen.outputs.items()}
        feeds = {chosen.inputs[key].tensor: array for key, array in arrays.items()}

        def reference() -> dict[str, Array]:
            results = session.run(fetches, feeds).items()
            return {key: np.asarray(value, object if isinstance(value, bytes) else None) for key, value in results}

        want = reference()
        theirs = _median_seconds(lambda: session.run(fetches, feeds), seconds)
        later = reference()
    ours = _median_seconds(lambda: chosen.run(arrays), seconds)
    steady = chosen.run(arrays)

    differences = {}
    for key in want:
        # By now the compiler has taken over. Its answer counts too, unless the model's own changes from call to call.
        answers = [first, steady] if compare(later[key], want[key]).absolute == 0 else [first]
        found = [compare(answer[key], want[key]) for answer in answers]
        differences[key] = max(found, key=lambda it: (not it.agrees, it.absolute))
    precision = settings.get("precision") or os.environ.get("RUNNEL_PRECISION") or "exact"
    if precision == "exact":
        return Report(differences, ours, theirs)
    settings["precision"] = "exact"
    exact = load(path, tags=tags, **settings).signatures[chosen.name]
    return Report(differences, ours, theirs, precision, _median_seconds(lambda: exact.run(arrays), seconds))
