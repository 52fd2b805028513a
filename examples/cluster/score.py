"""Scores Parquet files with Ray Data. Each input is the column of its name, and each output becomes one."""

import argparse
import os
from typing import Any

import runnel
from numpy.typing import NDArray

Batch = dict[str, NDArray[Any]]


class Scorer:
    """Ray makes one in each worker, where the pickled model loads itself once."""

    def __init__(self, model: runnel.Model) -> None:
        self.signature = model.default_signature

    def __call__(self, batch: Batch) -> Batch:
        # A column of lists arrives as an array of arrays.
        inputs = {
            key: batch[key].tolist() if batch[key].dtype == object else batch[key] for key in self.signature.inputs
        }
        return batch | self.signature.run(inputs)


def score(model: str, source: str, destination: str, workers: int, cores_each: int) -> None:
    """Runs on the cluster that Ray is connected to. Each worker must see all three paths."""
    import ray.data

    # Blocks are what workers are given, and a small dataset would otherwise be one.
    rows = ray.data.read_parquet(source).repartition(target_num_rows_per_block=8192)
    scored = rows.map_batches(
        Scorer,
        fn_constructor_args=[runnel.load(model, threads=cores_each, deterministic=True)],
        compute=ray.data.ActorPoolStrategy(size=workers),
        num_cpus=cores_each,
        batch_size=256,
    )
    scored.write_parquet(destination)


def start_local_cluster(cpus: int) -> None:
    """It listens on loopback alone, and reports nothing."""
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    # Ray's default of eight readers takes a small machine minutes to start.
    os.environ.setdefault("RAY_DATA_PARQUET_FOOTER_NUM_ACTORS", "1")
    import ray

    ray.init("local", num_cpus=cpus, include_dashboard=False, _node_ip_address="127.0.0.1", log_to_driver=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("source", help="a Parquet file, or a folder of them")
    parser.add_argument("destination", help="a new folder")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    if os.path.exists(options.destination):
        parser.error(f"{options.destination} exists, and the scores would be mixed with what it holds")
    cores_each = max(len(os.sched_getaffinity(0)) // options.workers, 1)
    # Reading and writing need a slot that the workers do not hold.
    start_local_cluster(options.workers * cores_each + 1)
    model, source, destination = map(os.path.abspath, (options.model, options.source, options.destination))
    score(model, source, destination, options.workers, cores_each)


if __name__ == "__main__":
    main()
