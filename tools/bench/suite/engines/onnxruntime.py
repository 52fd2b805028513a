"""ONNX Runtime's CPU provider."""

import functools

import onnxruntime

from suite.engines import Job, Loaded


def load(job: Job) -> Loaded:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = job.threads
    session = onnxruntime.InferenceSession(job.model, sess_options=options, providers=["CPUExecutionProvider"])
    keys = list(job.folder.signature().outputs)
    call = functools.partial(session.run, keys, job.inputs)
    return Loaded(call, lambda: dict(zip(keys, call(), strict=True)))
