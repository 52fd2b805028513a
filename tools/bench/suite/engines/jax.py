"""JAX itself, on the function that `jax.export` saved."""

import os

import jax

from suite.engines import Job, Loaded


def load(job: Job) -> Loaded:
    # The CPU client reads this when the first array starts it.
    os.environ["PJRT_NPROC"] = str(job.threads)
    # Handing each call to another thread would only add to its latency.
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    function = jax.jit(jax.export.deserialize(bytearray(job.model.read_bytes())).call)
    inputs = jax.device_put(job.inputs)
    return Loaded(lambda: jax.block_until_ready(function(**inputs)), lambda: dict(jax.device_get(function(**inputs))))
