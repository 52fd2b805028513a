"""Models and their signatures."""

import ctypes
import dataclasses
import functools
import math
import os
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from runnel._library import CLimits, CTensorSpec, Error, Handle, checked, library
from runnel._tensors import DTYPES, Array, Tensor, to_array, to_tensor

if TYPE_CHECKING:
    from typing import Unpack  # Python 3.10 lacks it.

PathLike = str | os.PathLike[str]


class Settings(TypedDict, total=False):
    """Each wins over the environment variable of its name, such as RUNNEL_THREADS."""

    threads: int
    jit: str
    deterministic: bool
    onednn: bool
    optimize: bool
    device: str
    tf32: bool
    precision: str
    allowed_folder: PathLike
    code_cache: PathLike
    max_memory_mb: int
    max_call_depth: int
    max_nesting: int
    timeout_ms: int


@dataclasses.dataclass(frozen=True)
class TensorSpec:
    """An input or output. None stands for any size, any rank, or a dtype that NumPy lacks."""

    dtype: np.dtype[Any] | None
    shape: tuple[int | None, ...] | None
    tensor: str  # Its name in the graph.


def _describe(specs: Sequence[CTensorSpec]) -> dict[str, TensorSpec]:
    described = {}
    for spec in specs:
        shape = None if spec.num_dims < 0 else tuple(None if size < 0 else size for size in spec.dims[: spec.num_dims])
        described[os.fsdecode(spec.key)] = TensorSpec(DTYPES.get(spec.dtype), shape, os.fsdecode(spec.tensor))
    return described


class Signature:
    """One way to call a model. Any number of threads may call it at once."""

    def __init__(self, model: Handle, pointer: Any, source: "functools.partial[Model]") -> None:
        self._model, self._pointer, self._source = model, pointer, source
        listed = pointer.contents
        self._dtypes = [spec.dtype for spec in listed.inputs[: listed.num_inputs]]
        self.name: str = os.fsdecode(listed.name)
        self.inputs = _describe(listed.inputs[: listed.num_inputs])
        self.outputs = _describe(listed.outputs[: listed.num_outputs])

    def __call__(self, /, **inputs: object) -> dict[str, Array]:
        return self.run(inputs)

    def run(self, inputs: Mapping[str, object], timeout: float | None = None) -> dict[str, Array]:
        """As calling it, with a timeout in seconds."""
        limits = CLimits(0 if timeout is None else max(math.ceil(min(timeout, 1e9) * 1000), 1))
        pointers, _tensors = self._bind(inputs)
        results = (ctypes.c_void_p * len(self.outputs))()
        checked(library.Runnel_Run, self._model, self._pointer, pointers, results, ctypes.byref(limits))
        outputs = [Tensor(result) for result in results]
        return dict(zip(self.outputs, map(to_array, outputs), strict=True))

    def prepare(self, /, **inputs: object) -> None:
        """Plans and compiles for inputs of these shapes, and runs nothing."""
        pointers, _tensors = self._bind(inputs)
        checked(library.Runnel_Prepare, self._model, self._pointer, pointers)

    def _bind(self, inputs: Mapping[str, object]) -> tuple[object, list[Tensor]]:
        """Returns the array for the library, and the tensors that must live while it is used."""
        for key in inputs.keys() - self.inputs.keys():
            checked(library.Runnel_FindInput, self._model, self._pointer, os.fsencode(key))
        pointers, tensors = (ctypes.c_void_p * len(self.inputs))(), []
        for index, key in enumerate(self.inputs):
            if key not in inputs:
                continue
            try:
                tensors.append(to_tensor(inputs[key], self._dtypes[index]))
            except ValueError as error:
                raise Error("INVALID_ARGUMENT", f"input '{key}': {error}") from None
            pointers[index] = tensors[-1].pointer
        return pointers, tensors

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_signature, (self._source, self.name)

    def __repr__(self) -> str:
        return f"<runnel.Signature {self.name}({', '.join(self.inputs)}) -> {', '.join(self.outputs)}>"


def _load_signature(source: "functools.partial[Model]", name: str) -> Signature:
    return source().signatures[name]


class Model:
    """What `load` gives. It pickles as its path and settings, so its variables start anew in the copy."""

    def __init__(self, handle: Handle, source: "functools.partial[Model]") -> None:
        self._handle, self._source = handle, source
        self.signatures: dict[str, Signature] = {}
        while pointer := library.Runnel_SignatureAt(handle, len(self.signatures)):
            signature = Signature(handle, pointer, source)
            self.signatures[signature.name] = signature

    @functools.cached_property
    def default_signature(self) -> Signature:
        """The only one, or else serving_default."""
        return self.signatures[os.fsdecode(checked(library.Runnel_FindSignature, self._handle, None).contents.name)]

    def __call__(self, /, **inputs: object) -> dict[str, Array]:
        return self.default_signature.run(inputs)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._source, ()

    def __repr__(self) -> str:
        return f"<runnel.Model {self._source.args[0]!r} with {', '.join(self.signatures)}>"


def _options(settings: Mapping[str, Any]) -> Handle:
    options = Handle(library.TF_NewSessionOptions(), library.TF_DeleteSessionOptions)
    for name, value in settings.items():
        if name not in Settings.__annotations__:
            raise TypeError(f"there is no setting '{name}'; there are {', '.join(Settings.__annotations__)}")
        setter = "Runnel_Set" + ("OneDnn" if name == "onednn" else name.title().replace("_", ""))
        getattr(library, setter)(options, os.fsencode(value) if isinstance(value, str | os.PathLike) else value)
    return options


def absolute_path(path: PathLike) -> str:
    """Gives a path that means the same in any working folder. Other URIs than file:// are for the library to refuse."""
    text = os.fspath(path)
    if uri := re.match(r"([A-Za-z][A-Za-z0-9.]*)://[^/]*", text):
        return text[uri.end() :] if uri[1] == "file" else text
    return os.path.join(os.getcwd(), text)


def load(path: PathLike, *, tags: str | Sequence[str] | None = None, **settings: "Unpack[Settings]") -> Model:
    """Loads a SavedModel's folder or a frozen GraphDef. Without `tags` it takes the only graph, or "serve"."""
    path = absolute_path(path)
    # A pickled copy may load in another working folder, as the workers of a cluster do.
    if folder := settings.get("allowed_folder"):
        settings["allowed_folder"] = absolute_path(folder)
    if folder := settings.get("code_cache"):
        settings["code_cache"] = absolute_path(folder)
    names = [tag.encode() for tag in (tags.split(",") if isinstance(tags, str) else tags or [])]
    array = None if tags is None else (ctypes.c_char_p * (len(names) + 1))(*names)
    pointer = checked(library.Runnel_LoadModel, os.fsencode(path), array, len(names), _options(settings))
    return Model(Handle(pointer, library.Runnel_DeleteModel), functools.partial(load, path, tags=tags, **settings))
