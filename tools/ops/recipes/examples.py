"""Ops that parse tf.Example."""

from typing import Any

import tensorflow as tf
from recording.cases import case, each
from recording.graph import op
from recording.tensors import int64, tensor


def feature(values: list[Any]) -> Any:
    kind = {int: "int64_list", float: "float_list", bytes: "bytes_list"}[type(values[0])]
    return tf.train.Feature(**{kind: {"value": values}})


def features(**values: list[Any]) -> dict[str, Any]:
    return {"feature": {name: feature(value) for name, value in values.items()}}


def example(**values: list[Any]) -> bytes:
    return bytes(tf.train.Example(features=features(**values)).SerializeToString(deterministic=True))


EXAMPLES = [example(d=[1.5, 2.0], s=[b"a", b"b"], r=[7]), example(s=[b"c"], r=[8, 9])]
DEFAULT, NO_NAMES = tensor([0.5, 0.25], "float32"), tensor([], "string")
TYPES: dict[str, Any] = {"sparse_types": ["string"], "dense_shapes": [[2]]}
RAGGED: dict[str, Any] = {"ragged_value_types": ["int64"], "ragged_split_types": ["int32"]}

each("ParseExample", EXAMPLES, NO_NAMES, ["s"], ["d"], [DEFAULT], **TYPES)
each("ParseExample", EXAMPLES, NO_NAMES, [], ["r"], [int64(-1)], sparse_types=[], dense_shapes=[[None]])
each("ParseExample", EXAMPLES, NO_NAMES, ["s"], ["d"], [DEFAULT[:0]], **TYPES, fails=True)
each("ParseExampleV2", EXAMPLES, NO_NAMES, ["s"], ["d"], ["r"], [DEFAULT], num_sparse=1, **TYPES, **RAGGED)
each("ParseSingleExample", EXAMPLES[0], [DEFAULT], num_sparse=1, sparse_keys=["s"], dense_keys=["d"], **TYPES)
each("DecodeJSONExample", ['{"features": {"feature": {"a": {"int64List": {"value": ["3"]}}}}}'])

examples = op.TensorDataset([EXAMPLES], output_shapes=[[2]])
for name in ("ExperimentalParseExampleDataset", "ParseExampleDataset", "ParseExampleDatasetV2"):
    ragged = {} if name.startswith("Experimental") else {"ragged_keys": ["r"], **RAGGED}
    # The components are in the order of their keys, and those that are not dense are variants.
    spec = {
        "output_types": ["float32"] + ["variant"] * (1 + bool(ragged)),
        "output_shapes": [[2, 2]] + [[]] * bool(ragged) + [[3]],
    }
    parsed = op[name](examples, 1, [DEFAULT], sparse_keys=["s"], dense_keys=["d"], **TYPES, **ragged, **spec)
    element = op.DatasetToSingleElement(parsed, **spec)
    rows = op.RaggedTensorFromVariant(
        element[1], input_ragged_rank=1, output_ragged_rank=1, Tvalues="int64", Tsplits="int32"
    )
    case(element[0], op.DeserializeSparse(element[1 + bool(ragged)], dtype="string"), *([rows] if ragged else []))

LISTS: dict[str, list[Any]] = {"d": [[1], [2]], "s": [[b"x"], [b"y", b"z"]], "r": [[0.5, 1.5], [2.5]]}
SEQUENCE = tf.train.SequenceExample(
    context=features(s=[b"a"], r=[7, 8]),
    feature_lists={
        "feature_list": {key: tf.train.FeatureList(feature=map(feature, steps)) for key, steps in LISTS.items()}
    },
).SerializeToString(deterministic=True)
LAYOUT: dict[str, Any] = {
    "context_sparse_types": ["string"],
    "context_dense_shapes": [[2]],
    "feature_list_sparse_types": ["string"],
    "feature_list_dense_types": ["int64", "int64"],
    "feature_list_dense_shapes": [[], [1]],
}
each("ParseSingleSequenceExample", SEQUENCE, ["m"], ["s"], ["d"], ["s"], ["d", "m"], [DEFAULT], "", **LAYOUT)
LAYOUT |= {"Ncontext_sparse": 1, "Nfeature_list_sparse": 1, "Nfeature_list_dense": 2}
each(
    "ParseSequenceExample",
    [SEQUENCE],
    NO_NAMES,
    [DEFAULT],
    feature_list_dense_missing_assumed_empty=["m"],
    context_sparse_keys=["s"],
    context_dense_keys=["d"],
    feature_list_sparse_keys=["s"],
    feature_list_dense_keys=["d", "m"],
    Ncontext_dense=1,
    **LAYOUT,
)
LAYOUT |= {f"context_{name}": types for name, types in RAGGED.items()}
LAYOUT |= {"feature_list_ragged_value_types": ["float32"], "feature_list_ragged_split_types": ["int64"]}
KEYS = (["s"], ["d"], ["r"], ["s"], ["d", "m"], ["r"])
each("ParseSequenceExampleV2", [SEQUENCE], NO_NAMES, *KEYS, [False, True], [DEFAULT], **LAYOUT)
