"""Scores Parquet files with Spark. Each input is the column of its name, and each output becomes one."""

import argparse
import inspect
import os
import pickle
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import runnel
from numpy.typing import NDArray
from pyspark.ml.functions import predict_batch_udf
from pyspark.sql import Column, SparkSession, functions
from pyspark.sql.pandas.types import from_arrow_type
from pyspark.sql.types import ArrayType, StructField, StructType

Batch = dict[str, NDArray[Any]]


def loader(signature: runnel.Signature) -> Callable[[], Callable[..., Batch]]:
    """Gives the function that Spark calls once in each worker."""
    # Spark unpickles a closure for every task, so one that held the signature itself would load the model as often.
    pickled = pickle.dumps(signature)

    def load() -> Callable[..., Batch]:
        loaded = pickle.loads(pickled)

        def predict(*columns: NDArray[Any]) -> Batch:
            outputs = loaded.run(dict(zip(loaded.inputs, columns, strict=True)))
            # Spark takes no nested lists here, and takes booleans and bytes only in a list.
            return {key: value.reshape(len(value), -1) for key, value in outputs.items()}

        # Spark counts the parameters to learn how many inputs there are.
        parameters = [inspect.Parameter(f"x{i}", inspect.Parameter.POSITIONAL_ONLY) for i in range(len(loaded.inputs))]
        predict.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return predict

    return load


def flat_column(name: str, rank: int) -> Column:
    """Spark can make a tensor from a flat list, but not from a list of lists."""
    column = functions.col(f"`{name}`")
    for _ in range(rank - 1):
        column = functions.flatten(column)
    return column


def score(spark: SparkSession, model: str, source: str, destination: str, cores_each: int) -> None:
    """Each worker must see all three paths. All the lists of a column must have one shape."""
    signature = runnel.load(model, threads=cores_each, deterministic=True).default_signature
    rows = spark.read.parquet(source)
    # Spark needs the shapes and types in advance, and a model need not declare its shapes.
    first = rows.first()
    if first is None:
        raise ValueError(f"{source} has no rows")
    shapes = {key: np.shape(first[key]) for key in signature.inputs}
    sample = signature.run({key: [first[key]] for key in signature.inputs})
    types = {key: from_arrow_type(pa.array(value.ravel()).type) for key, value in sample.items()}

    predict = predict_batch_udf(
        loader(signature),
        return_type=StructType([StructField(key, ArrayType(element)) for key, element in types.items()]),
        batch_size=256,
        input_tensor_shapes=[list(shape) for shape in shapes.values()],
    )
    outputs = predict(*(flat_column(key, len(shape)) for key, shape in shapes.items()))
    columns = {key: outputs[key][0] if value.ndim == 1 else outputs[key] for key, value in sample.items()}
    rows.withColumns(columns).write.parquet(destination)


def start_local_cluster(workers: int) -> SparkSession:
    """It listens on loopback alone, and has no web page."""
    # Workers would otherwise run the first Python on PATH, which may lack Runnel.
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
    return SparkSession.builder.master(f"local[{workers}]").config(map=settings).getOrCreate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("source", help="a Parquet file, or a folder of them")
    parser.add_argument("destination", help="a new folder")
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    cores_each = max(len(os.sched_getaffinity(0)) // options.workers, 1)
    model, source, destination = map(os.path.abspath, (options.model, options.source, options.destination))
    with start_local_cluster(options.workers) as spark:
        score(spark, model, source, destination, cores_each)


if __name__ == "__main__":
    main()
