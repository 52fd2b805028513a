"""TFLite's interpreter, with its default XNNPACK delegate."""

import tensorflow as tf

from suite.engines import Job, Loaded


def load(job: Job) -> Loaded:
    interpreter = tf.lite.Interpreter(model_path=str(job.model), num_threads=job.threads)
    interpreter.allocate_tensors()
    # A signature's runner looks up and resizes its inputs on every call, so the timed call does without one.
    indices = {key: found["index"] for key, found in interpreter.get_signature_runner().get_input_details().items()}
    bound = [(indices[key], array) for key, array in job.inputs.items()]

    def call() -> None:
        for index, array in bound:
            interpreter.set_tensor(index, array)
        interpreter.invoke()

    return Loaded(call, lambda: dict(interpreter.get_signature_runner()(**job.inputs)))
