"""Times the workloads on Runnel, and the same networks in JAX and PyTorch, on one GPU.

Every call takes its inputs from host memory and leaves its outputs there, in full float32.
"""

import argparse
import contextlib
import os
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import c_api
import case_format
import numpy as np

Call = Callable[[], object]
QUIET_SECONDS = 0.8


def is_tuning() -> bool:
    """Whether Runnel's background thread is compiling, or trying the GPU."""
    for name in Path("/proc/self/task").glob("*/comm"):
        with contextlib.suppress(OSError):  # The thread has ended.
            if name.read_text().startswith("runnel-compile"):
                return True
    return False


def settle(call: Call) -> None:
    """Makes calls until Runnel has done no tuning for a while."""
    quiet_since = time.perf_counter()
    while time.perf_counter() < quiet_since + QUIET_SECONDS:
        end = time.perf_counter() + 0.02
        while time.perf_counter() < end:
            call()
        if is_tuning():
            quiet_since = time.perf_counter()


def median_ms(call: Call, seconds: float) -> float:
    for _ in range(5):
        call()
    times: list[float] = []
    end = time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def time_runnel(library: Any, case: dict[str, Any], folder: Path, device: str, seconds: float) -> float:
    os.environ.update(RUNNEL_DEVICE=device)
    [step] = case["steps"]
    session = c_api.Session(library, case_format.model_of(case, folder))
    feeds = {name: case_format.decode(spec, folder) for name, spec in step["feeds"].items()}
    run, _, results = session.prepare(feeds, list(step["fetches"]))
    delete = library.c.TF_DeleteTensor

    def call() -> None:
        run()
        for result in results:
            delete(result)

    call()
    settle(call)
    milliseconds = median_ms(call, seconds)
    library.check()
    session.close()
    return milliseconds


def load_peers() -> dict[str, dict[str, Callable[[dict[str, np.ndarray]], Call]]]:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax_networks
    import torch_networks

    return {"JAX": jax_networks.NETWORKS, "PyTorch": torch_networks.NETWORKS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", type=Path)
    parser.add_argument("library")
    parser.add_argument("--only", default="", help="a regular expression that workloads must match")
    parser.add_argument("--seconds", type=float, default=0.5, help="for each figure")
    parser.add_argument(
        "--devices", nargs="+", default=["auto", "gpu", "cpu"], help="the first is set against the peers"
    )
    parser.add_argument("--alone", action="store_true", help="leave out the peers")
    options = parser.parse_args()

    library = c_api.Library(options.library)
    peers = {} if options.alone else load_peers()
    cases = [(case, file.parent) for file in case_format.find([options.workloads]) for case in case_format.read(file)]
    ratios: dict[str, list[float]] = defaultdict(list)
    columns = [f"Runnel, {device}" for device in options.devices] + [*peers, f"best peer / {options.devices[0]}"]
    print("| group | workload |", " | ".join(columns), "|")
    for case, folder in sorted(cases, key=lambda pair: pair[0]["group"]):
        name = case["id"]
        if not re.search(options.only, name):
            continue
        own = [time_runnel(library, case, folder, device, options.seconds) for device in options.devices]
        cells = [case["group"], name, *(f"{milliseconds:.3g}" for milliseconds in own)]
        if peers:
            inputs = {key: np.load(folder / f"input_{key}.npy") for key in case["signature"]["inputs"]}
            times = {
                peer: median_ms(networks[name](inputs), options.seconds)
                for peer, networks in peers.items()
                if name in networks
            }
            ratios[case["group"]].append(min(times.values()) / own[0])
            cells += [f"{times[peer]:.3g}" if peer in times else "-" for peer in peers]
            cells.append(f"{ratios[case['group']][-1]:.2f}")
        print("|", " | ".join(cells), "|")
    for group, values in ratios.items():
        print(f"{group}: {statistics.geometric_mean(values):.2f}x the best peer")


if __name__ == "__main__":
    main()
