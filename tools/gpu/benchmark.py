"""Times the workloads on Runnel, and the same networks in JAX and PyTorch, on one GPU.

Every call takes its inputs from host memory and leaves its outputs there, in full float32.
"""

import argparse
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


def median_ms(call: Call, seconds: float, warm_up: float = 0) -> float:
    for _ in range(5):
        call()
    end = time.perf_counter() + warm_up
    while time.perf_counter() < end:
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

    milliseconds = median_ms(call, seconds, warm_up=2)  # Time to compile.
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
    parser.add_argument("--alone", action="store_true", help="time only Runnel on the GPU")
    options = parser.parse_args()

    library = c_api.Library(options.library)
    peers = {} if options.alone else load_peers()
    cases = [(case, file.parent) for file in case_format.find([options.workloads]) for case in case_format.read(file)]
    ratios: dict[str, list[float]] = defaultdict(list)
    print("| group | workload | Runnel, GPU | Runnel, CPU | JAX | PyTorch | best peer / Runnel, GPU |")
    for case, folder in sorted(cases, key=lambda pair: pair[0]["group"]):
        name = case["id"]
        if not re.search(options.only, name):
            continue
        gpu = time_runnel(library, case, folder, "gpu", options.seconds)
        cells = [case["group"], name, f"{gpu:.3g}"]
        if peers:
            inputs = {key: np.load(folder / f"input_{key}.npy") for key in case["signature"]["inputs"]}
            times = {
                peer: median_ms(networks[name](inputs), options.seconds)
                for peer, networks in peers.items()
                if name in networks
            }
            ratios[case["group"]].append(min(times.values()) / gpu)
            cells.append(f"{time_runnel(library, case, folder, 'cpu', options.seconds):.3g}")
            cells += [f"{times[peer]:.3g}" if peer in times else "-" for peer in peers]
            cells.append(f"{ratios[case['group']][-1]:.2f}")
        print("|", " | ".join(cells), "|")
    for group, values in ratios.items():
        print(f"{group}: {statistics.geometric_mean(values):.2f}x the best peer")


if __name__ == "__main__":
    main()
