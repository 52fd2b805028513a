"""The C API, through ctypes, which releases the GIL during each call."""

import ctypes
import logging
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

CODES = (
    "OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS PERMISSION_DENIED "
    "RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED INTERNAL UNAVAILABLE DATA_LOSS "
    "UNAUTHENTICATED"
)


class Error(Exception):
    """A failure to load or run. `code` is the name of TensorFlow's status, such as "INVALID_ARGUMENT"."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class CTensorSpec(ctypes.Structure):
    _fields_ = (
        ("key", c_char_p),
        ("tensor", c_char_p),
        ("dtype", c_int),
        ("num_dims", c_int),
        ("dims", POINTER(c_int64)),
    )


class CSignature(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("num_inputs", c_int),
        ("inputs", POINTER(CTensorSpec)),
        ("num_outputs", c_int),
        ("outputs", POINTER(CTensorSpec)),
    )


class CLimits(ctypes.Structure):
    _fields_ = (("timeout_ms", c_int64), ("cancelled", c_void_p))


class CBuffer(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("length", c_size_t), ("deallocator", c_void_p))


# Each function's result, and then its parameters.
PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "Runnel_DeleteModel": (None, c_void_p),
    "Runnel_FindInput": (c_int, c_void_p, c_void_p, c_char_p, c_void_p),
    "Runnel_FindSignature": (POINTER(CSignature), c_void_p, c_char_p, c_void_p),
    "Runnel_LoadModel": (c_void_p, c_char_p, c_void_p, c_int, c_void_p, c_void_p),
    "Runnel_Prepare": (None, c_void_p, c_void_p, c_void_p, c_void_p),
    "Runnel_QueueLog": (None,),
    "Runnel_Run": (None, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p, c_void_p),
    "Runnel_SetAllowedFolder": (None, c_void_p, c_char_p),
    "Runnel_SetCodeCache": (None, c_void_p, c_char_p),
    "Runnel_SetDeterministic": (None, c_void_p, c_bool),
    "Runnel_SetDevice": (None, c_void_p, c_char_p),
    "Runnel_SetJit": (None, c_void_p, c_char_p),
    "Runnel_SetMaxCallDepth": (None, c_void_p, c_int),
    "Runnel_SetMaxMemoryMb": (None, c_void_p, c_int64),
    "Runnel_SetMaxNesting": (None, c_void_p, c_int),
    "Runnel_SetOneDnn": (None, c_void_p, c_bool),
    "Runnel_SetOptimize": (None, c_void_p, c_bool),
    "Runnel_SetPrecision": (None, c_void_p, c_char_p),
    "Runnel_SetTf32": (None, c_void_p, c_bool),
    "Runnel_SetThreads": (None, c_void_p, c_int),
    "Runnel_SetTimeoutMs": (None, c_void_p, c_int64),
    "Runnel_SignatureAt": (POINTER(CSignature), c_void_p, c_int),
    "Runnel_StartTrace": (None, c_void_p),
    "Runnel_StopTrace": (c_void_p, c_void_p),
    "Runnel_TakeLogMessage": (c_void_p,),
    "TF_AllocateTensor": (c_void_p, c_int, c_void_p, c_int, c_size_t),
    "TF_DeleteBuffer": (None, c_void_p),
    "TF_DeleteSessionOptions": (None, c_void_p),
    "TF_DeleteStatus": (None, c_void_p),
    "TF_DeleteTensor": (None, c_void_p),
    "TF_Dim": (c_int64, c_void_p, c_int),
    "TF_GetCode": (c_int, c_void_p),
    "TF_Message": (c_char_p, c_void_p),
    "TF_NewSessionOptions": (c_void_p,),
    "TF_NewStatus": (c_void_p,),
    "TF_NewTensor": (c_void_p, c_int, c_void_p, c_int, c_void_p, c_size_t, c_void_p, c_void_p),
    "TF_NumDims": (c_int, c_void_p),
    "TF_StringAssignView": (None, c_void_p, c_char_p, c_size_t),
    "TF_StringGetDataPointer": (c_void_p, c_void_p),
    "TF_StringGetSize": (c_size_t, c_void_p),
    "TF_TensorData": (c_void_p, c_void_p),
    "TF_TensorType": (c_int, c_void_p),
}


def _open() -> ctypes.CDLL:
    opened = ctypes.CDLL(str(Path(__file__).parent / "libtensorflow.so.2"))
    for name, (result, *parameters) in PROTOTYPES.items():
        function = getattr(opened, name)
        function.restype, function.argtypes = result, parameters
    return opened


library = _open()

# A callback would need the GIL on the library's own threads, for which a fork or the exit may wait while holding it.
library.Runnel_QueueLog()
_logger = logging.getLogger("runnel")


class Handle:
    """Owns an object of the library. It can be passed to one of the library's functions."""

    def __init__(self, pointer: int | None, delete: Callable[[int | None], None]) -> None:
        self.pointer, self._delete = pointer, delete
        self._as_parameter_ = c_void_p(pointer)
        if pointer is None:
            raise MemoryError

    def __del__(self) -> None:
        self._delete(self.pointer)


def take_bytes(pointer: int) -> bytes:
    """Copies a TF_Buffer's bytes, and deletes it."""
    owner = Handle(pointer, library.TF_DeleteBuffer)
    buffer = ctypes.cast(owner._as_parameter_, POINTER(CBuffer)).contents
    return ctypes.string_at(buffer.data, buffer.length)


def checked(function: Callable[..., Any], *arguments: object) -> Any:
    """Calls a function whose last parameter is a status, passes on the log, and raises any error."""
    status = Handle(library.TF_NewStatus(), library.TF_DeleteStatus)
    result = function(*arguments, status)
    while message := library.Runnel_TakeLogMessage():
        _logger.info("%s", take_bytes(message).decode(errors="replace"))
    if code := library.TF_GetCode(status):
        raise Error(CODES.split()[code], library.TF_Message(status).decode(errors="replace"))
    return result
