"""Measures one entrant on one workload. It runs in a process of its own, so that start-up and memory are its alone."""

import importlib
import math
import pickle
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from suite import answers
from suite.engines import Job, Loaded
from suite.folder import Folder
from suite.lineup import FLOAT32, Entrant
from suite.results import Figures
from suite.workloads import Workload

# Quicker calls are timed in batches of this length, so that reading the clock is no part of their time.
BATCH_SECONDS = 2e-4
LEAST_BATCHES = 3


@dataclass(frozen=True)
class Request:
    workload: Workload
    folder: Folder
    entrant: Entrant
    warm_up: float  # In seconds, as is the next.
    seconds: float


def median_seconds(
    call: Callable[[], object], seconds: float, batch: int = 1, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The median time of a call, over the batches of calls that fill `seconds`."""
    times: list[float] = []
    now = clock()
    deadline = now + seconds
    while now < deadline or len(times) < LEAST_BATCHES:
        before = now
        for _ in range(batch):
            call()
        now = clock()
        times.append((now - before) / batch)
    return statistics.median(times)


def _megabytes(field: str) -> float:
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status[field].removesuffix("kB")) / 1024


def _load(job: Job, module: str) -> Loaded:
    loaded: Loaded = importlib.import_module(f"suite.engines.{module}").load(job)
    return loaded


def measure(request: Request, load: Callable[[Job, str], Loaded] = _load) -> Figures:
    folder, entrant, pretrained = request.folder, request.entrant, request.workload.pretrained
    model = folder.path / entrant.form
    job = Job(folder, model, folder.inputs(), pretrained, entrant.precision, entrant.threads, entrant.library)
    want, exact, padding = folder.answer(), entrant.precision == FLOAT32, pretrained.padding if pretrained else None

    resident, start = _megabytes("VmRSS"), time.perf_counter()
    loaded = load(job, entrant.module)
    first = loaded.answer()
    first_seconds = time.perf_counter() - start
    answers.check(first, want, exact=exact, padding=padding)

    # Reading the peak before the timed calls keeps their list of times out of it.
    warm = time.perf_counter() + request.warm_up
    while time.perf_counter() < warm:
        loaded.call()
    batch = math.ceil(BATCH_SECONDS / median_seconds(loaded.call, BATCH_SECONDS * 10))
    peak = _megabytes("VmHWM") - resident
    steady_seconds = median_seconds(loaded.call, request.seconds, batch)
    # Compiled code may have taken over since the first call, so its answer is checked too.
    error = answers.check(loaded.answer(), want, exact=exact, padding=padding)
    return Figures(steady_ms=1e3 * steady_seconds, first_ms=1e3 * first_seconds, peak_mb=peak, error=error)


if __name__ == "__main__":
    # The request and the figures pass through a file, since engines write to the standard streams.
    exchange = Path(sys.argv[1])
    exchange.write_bytes(pickle.dumps(measure(pickle.loads(exchange.read_bytes()))))
