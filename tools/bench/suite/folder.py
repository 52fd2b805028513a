"""The files of one exported workload: its model in each form, its inputs, and TensorFlow's answer."""

import enum
import json
import shutil
import tempfile
import traceback
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]


class Form(enum.StrEnum):
    """A format of the model, whose value is its name in the folder."""

    SAVED_MODEL = "saved_model"
    XLA = "xla"  # A SavedModel with jit_compile=True.
    TFLITE = "model.tflite"
    ONNX = "model.onnx"
    CT2 = "ct2"
    CT2_INT8 = "ct2-int8"
    JAX = "model.jax"


@dataclass(frozen=True)
class Signature:
    """The tensor in the SavedModel's graph for each key."""

    inputs: dict[str, str]
    outputs: dict[str, str]


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._case = path / f"{path.name}.cases"

    def has(self, form: Form) -> bool:
        return (self.path / form).exists()

    def signature(self) -> Signature:
        listed = json.loads(self._case.read_bytes())["signature"]
        return Signature(listed["inputs"], listed["outputs"])

    def inputs(self) -> Arrays:
        return {key: np.load(self.path / f"input_{key}.npy") for key in self.signature().inputs}

    def answer(self) -> Arrays:
        return {key: np.load(self.path / f"output_{key}.npy") for key in self.signature().outputs}

    def record(self, group: str, signature: Signature, inputs: Arrays, answer: Arrays) -> None:
        """Saves the arrays and the signature as a conformance case, so that `tools/conformance` can run it too."""
        step: dict[str, dict[str, object]] = {"feeds": {}, "fetches": {}}
        for role, prefix, tensors, arrays in (
            ("feeds", "input", signature.inputs, inputs),
            ("fetches", "output", signature.outputs, answer),
        ):
            for key, tensor in tensors.items():
                np.save(self.path / f"{prefix}_{key}.npy", arrays[key])
                step[role][tensor] = {"npy": f"{prefix}_{key}.npy"}
        case = {
            "id": self.path.name,
            "group": group,
            "saved_model": Form.SAVED_MODEL,
            "signature": {"name": "serving_default", **asdict(signature)},
            "steps": [step],
        }
        self._case.write_text(json.dumps(case) + "\n")

    def write(self, writers: Mapping[Form, Callable[[Path], object]]) -> bool:
        """Has each writer make its form at the path that it is given, and returns whether all did.

        A form appears only once it is complete. A converter that fails prints why, and does not stop the others.
        """
        self.path.mkdir(parents=True, exist_ok=True)
        complete = True
        for form, writer in writers.items():
            with tempfile.TemporaryDirectory(dir=self.path) as scratch:
                try:
                    writer(Path(scratch, form))
                except Exception:
                    traceback.print_exc()
                    complete = False
                else:
                    shutil.rmtree(self.path / form, ignore_errors=True)
                    Path(scratch, form).rename(self.path / form)
        return complete
