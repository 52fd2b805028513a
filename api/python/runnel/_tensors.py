"""Turns arrays into the library's tensors and back, sharing their memory where it can."""

import ctypes
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from runnel._library import Error, Handle, library

Array = NDArray[Any]

STRING, BFLOAT16 = 7, 14
STRING_BYTES = 24
# By TensorFlow's number. NumPy has no bfloat16, so float32 stands for it.
DTYPES: dict[int, np.dtype[Any]] = {
    number: np.dtype(code)
    for number, code in {
        1: "f4", 2: "f8", 3: "i4", 4: "u1", 5: "i2", 6: "i1", STRING: "O", 8: "c8", 9: "i8", 10: "?",
        BFLOAT16: "f4", 17: "u2", 18: "c16", 19: "f2", 22: "u4", 23: "u8",
    }.items()
}  # fmt: skip


class Tensor(Handle):
    """`lender` is whatever the tensor's memory belongs to."""

    def __init__(self, pointer: int | None, lender: object = None) -> None:
        super().__init__(pointer, library.TF_DeleteTensor)
        self.lender = lender


class _Elements:
    """What NumPy takes for an array's memory, and keeps for as long as it uses that."""

    def __init__(self, tensor: Tensor, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        self.tensor = tensor
        data = (library.TF_TensorData(tensor), False)
        self.__array_interface__ = {"version": 3, "shape": shape, "typestr": dtype.str, "data": data}


def _convert(given: Array, dtype: np.dtype[Any]) -> Array:
    """A float may round to a narrower one. Any other change of value is an error."""
    if given.dtype == dtype:
        return given
    if given.dtype.kind not in ("biufc" if dtype.kind == "c" else "biuf"):
        raise ValueError(f"it is {given.dtype}, but the model takes {dtype}")
    with np.errstate(all="ignore"):
        converted = given.astype(dtype)
        if given.dtype.kind in "fc" and dtype.kind in "fc":
            changed = np.isfinite(converted) != np.isfinite(given)
        else:
            changed = (converted != given) | (converted.real.astype(given.dtype) != given)
    if changed.any():
        raise ValueError(f"the model's {dtype} cannot hold {given[changed][0]}; if a change is meant, use astype")
    return converted


def _narrow_to_bfloat16(values: Array) -> Array:
    bits = np.where(np.isnan(values), np.float32("nan"), values).view(np.uint32).astype(np.int64)
    return np.asarray((bits + 0x7FFF + (bits >> 16 & 1)) >> 16, np.uint16)


def _string_tensor(array: Array) -> Tensor:
    texts = [item.encode() if isinstance(item, str) else item for item in array.flat]
    for text in texts:
        if not isinstance(text, bytes):
            raise ValueError(f"the model takes str or bytes, and not {text!r}")
    dims = (ctypes.c_int64 * array.ndim)(*array.shape)
    tensor = Tensor(library.TF_AllocateTensor(STRING, dims, array.ndim, STRING_BYTES * array.size), texts)
    first = library.TF_TensorData(tensor)
    for index, text in enumerate(texts):
        library.TF_StringAssignView(first + STRING_BYTES * index, text, len(text))
    return tensor


def to_tensor(value: object, number: int) -> Tensor:
    """Raises ValueError for a value that a tensor of TensorFlow's dtype `number` cannot hold."""
    if number not in DTYPES:
        raise ValueError("NumPy has nothing like its dtype")
    if number == STRING:
        return _string_tensor(np.asarray(value, object))
    array = _convert(np.asarray(value), DTYPES[number])
    array = np.asarray(_narrow_to_bfloat16(array) if number == BFLOAT16 else array, order="C")
    dims = (ctypes.c_int64 * array.ndim)(*array.shape)
    return Tensor(library.TF_NewTensor(number, dims, array.ndim, array.ctypes.data, array.nbytes, None, None), array)


def to_array(tensor: Tensor) -> Array:
    number = library.TF_TensorType(tensor)
    shape = tuple(library.TF_Dim(tensor, axis) for axis in range(library.TF_NumDims(tensor)))
    if number not in DTYPES:
        raise Error("UNIMPLEMENTED", "an output is a resource or a variant, which NumPy cannot hold")
    if number == STRING:
        first = library.TF_TensorData(tensor)
        strings = range(first, first + STRING_BYTES * math.prod(shape), STRING_BYTES)
        texts = [ctypes.string_at(library.TF_StringGetDataPointer(at), library.TF_StringGetSize(at)) for at in strings]
        return np.array(texts, object).reshape(shape)
    if number == BFLOAT16:
        halves = np.asarray(_Elements(tensor, shape, np.dtype(np.uint16)))
        return (halves.ravel().astype(np.uint32) << 16).view(np.float32).reshape(shape)
    return np.asarray(_Elements(tensor, shape, DTYPES[number]))
