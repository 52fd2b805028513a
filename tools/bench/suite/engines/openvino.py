"""OpenVINO's CPU plug-in, tuned for latency, on a SavedModel or an ONNX file."""

import functools

import openvino

from suite.engines import Job, Loaded
from suite.folder import Arrays


def load(job: Job) -> Loaded:
    core = openvino.Core()
    # OpenVINO would fall back to float32 without a word.
    if job.precision == "bfloat16" and "BF16" not in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES"):
        raise RuntimeError("OpenVINO has no bfloat16 on this CPU")
    model = core.read_model(job.model)
    model.reshape({key: openvino.PartialShape(list(array.shape)) for key, array in job.inputs.items()})
    config = {
        "PERFORMANCE_HINT": "LATENCY",
        "INFERENCE_PRECISION_HINT": {"float32": "f32", "bfloat16": "bf16"}[job.precision],
        "INFERENCE_NUM_THREADS": job.threads,
    }
    request = core.compile_model(model, "CPU", config).create_infer_request()
    call = functools.partial(request.infer, job.inputs, share_inputs=True, share_outputs=True)

    def answer() -> Arrays:
        results = call()
        return {key: results[key].copy() for key in job.folder.signature().outputs}

    return Loaded(call, answer)
