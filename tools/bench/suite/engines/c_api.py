"""Runnel, or TensorFlow's own library, through the functions of the C API that both have."""

import ctypes
import functools
import sys
from ctypes import c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from suite.engines import Job, Loaded
from suite.folder import Array, Arrays

DTYPES = {1: "float32", 2: "float64", 3: "int32", 9: "int64"}  # By their TF_DataType.
RETURN_POINTERS = (
    "TF_AllocateTensor",
    "TF_GraphOperationByName",
    "TF_LoadSessionFromSavedModel",
    "TF_NewGraph",
    "TF_NewSessionOptions",
    "TF_NewStatus",
    "TF_TensorData",
)


class Pointer(c_void_p):
    """Unlike c_void_p itself, a subclass is returned unconverted, and so can be passed back with no prototype."""


class Port(ctypes.Structure):
    """TF_Output."""

    _fields_ = (("operation", c_void_p), ("index", c_int))


class Session:
    """A SavedModel with its inputs bound. It lives as long as the process, and so frees only each call's outputs."""

    def __init__(self, job: Job) -> None:
        self._api = api = ctypes.CDLL(str(job.library or Path(sys.base_prefix, "lib", "libtensorflow.so.2")))
        for name in RETURN_POINTERS:
            getattr(api, name).restype = Pointer
        api.TF_Dim.restype, api.TF_Message.restype, api.TF_TensorByteSize.restype = c_int64, c_char_p, c_size_t
        api.TF_SessionRun.restype = api.TF_DeleteTensor.restype = None

        self._status, self._graph, options = api.TF_NewStatus(), api.TF_NewGraph(), api.TF_NewSessionOptions()
        if job.threads:
            config = _config(job.threads)
            api.TF_SetConfig(options, config, c_size_t(len(config)), self._status)
            self._check()
        tags = (c_char_p * 1)(b"serve")
        session = api.TF_LoadSessionFromSavedModel(
            options, None, bytes(job.model), tags, len(tags), self._graph, None, self._status
        )
        self._check()

        signature = job.folder.signature()
        self._keys = list(signature.outputs)
        results = (Pointer * len(self._keys))()
        # These elements are views of the array. A list of them is quicker to go through than the array is.
        self._results = list(results)
        values = (Pointer * len(signature.inputs))(*(self._tensor(job.inputs[key]) for key in signature.inputs))
        feeds = self._ports(signature.inputs), values, len(values)
        fetches = self._ports(signature.outputs), results, len(results)
        self._run = functools.partial(api.TF_SessionRun, session, None, *feeds, *fetches, None, 0, None, self._status)
        self._delete = api.TF_DeleteTensor

    def call(self) -> None:
        self._run()
        for result in self._results:
            self._delete(result)

    def answer(self) -> Arrays:
        self._run()
        self._check()
        arrays = {}
        for key, result in zip(self._keys, self._results, strict=True):
            arrays[key] = self._array(result)
            self._delete(result)
        return arrays

    def _check(self) -> None:
        if self._api.TF_GetCode(self._status):
            raise RuntimeError(" ".join(self._api.TF_Message(self._status).decode(errors="replace").split()))

    def _ports(self, tensors: dict[str, str]) -> Any:
        ports = []
        for tensor in tensors.values():
            name, index = tensor.rsplit(":", 1)
            operation = self._api.TF_GraphOperationByName(self._graph, name.encode())
            if not operation:
                raise RuntimeError(f"the graph has no node '{name}'")
            ports.append(Port(operation, int(index)))
        return (Port * len(ports))(*ports)

    def _tensor(self, array: Array) -> Any:
        [dtype] = (number for number, known in DTYPES.items() if known == array.dtype.name)
        shape = (c_int64 * array.ndim)(*array.shape)
        tensor = self._api.TF_AllocateTensor(dtype, shape, array.ndim, c_size_t(array.nbytes))
        ctypes.memmove(self._api.TF_TensorData(tensor), array.tobytes(), array.nbytes)
        return tensor

    def _array(self, tensor: Pointer) -> Array:
        api = self._api
        data = ctypes.string_at(api.TF_TensorData(tensor), api.TF_TensorByteSize(tensor))
        shape = [api.TF_Dim(tensor, axis) for axis in range(api.TF_NumDims(tensor))]
        return np.frombuffer(data, DTYPES[api.TF_TensorType(tensor)]).reshape(shape)


def _config(threads: int) -> bytes:
    """A ConfigProto with the intra-op and inter-op threads, fields 2 and 5. Protobuf allows a padded varint."""
    varint = [0x80 | threads & 0x7F, threads >> 7]
    return bytes([2 << 3, *varint, 5 << 3, *varint])


def load(job: Job) -> Loaded:
    session = Session(job)
    return Loaded(session.call, session.answer)
