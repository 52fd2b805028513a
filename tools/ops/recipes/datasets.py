"""Datasets and iterators. Those that read files are in files.py, and those that parse in examples.py."""

from typing import Any

from recording.attributes import leave
from recording.cases import case
from recording.graph import Function, Node, op
from recording.signatures import signature_only
from recording.tensors import int64, tensor

SCALARS: dict[str, Any] = {"output_types": ["int64"], "output_shapes": [[]]}
VECTORS: dict[str, Any] = {"output_types": ["int64"], "output_shapes": [[None]]}


def numbers(*bounds: Any) -> Node:
    start, stop = bounds if len(bounds) == 2 else (0, *bounds)
    return op.RangeDataset(start, stop, 1, **SCALARS)


def elements(dataset: Node) -> Node:
    """All of a dataset of scalars or vectors, as one tensor. Short vectors are padded with -1."""
    if dataset.given_attrs["output_shapes"] == [[]]:
        return op.DatasetToSingleElement(op.BatchDataset(dataset, 99, **VECTORS), **VECTORS)
    batch = op.PaddedBatchDataset(dataset, 99, [[-1]], [int64(-1)], output_shapes=[[None, None]])
    return op.DatasetToSingleElement(batch, output_types=["int64"], output_shapes=[[None, None]])


def transform(names: str, source: Any, *operands: Any, spec: dict[str, Any] = SCALARS, **attrs: Any) -> None:
    for name in names.split():
        case(elements(op[name](source, *operands, **spec, **attrs)))


def both(name: str) -> str:
    return f"{name}Dataset Experimental{name}Dataset"


FIVE = numbers(5)
transform("RangeDataset", 9, 2, -3)
transform("TensorDataset", [int64(4)], spec={"output_shapes": [[]]})
transform("TensorSliceDataset", [int64([4, 7])], spec={"output_shapes": [[]]})
transform("ListDataset", [int64(4), int64(7)])
transform("RepeatDataset SkipDataset TakeDataset", FIVE, 2)
transform("ConcatenateDataset", FIVE, numbers(2))
transform("ShardDataset", FIVE, 2, 1)
transform(both("Unique"), op.TensorSliceDataset([int64([4, 7, 4, 1])], output_shapes=[[]]))
pairs = op.ZipDataset([FIVE, numbers(7, 9)], output_types=["int64"] * 2, output_shapes=[[], []])
transform("MapDataset", pairs, [], f=Function(op.Sub, "int64", "int64"))

# These hand their elements on.
transform("ModelDataset NonSerializableDataset", FIVE)
transform(f"PrefetchDataset {both('MaxIntraOpParallelism')} {both('PrivateThreadPool')}", FIVE, 1)
transform("AssertCardinalityDataset", FIVE, 5)
case(elements(op.AssertCardinalityDataset(FIVE, 4, **SCALARS)), fails=True)
transform("TakeDataset", op.AssertNextDataset(FIVE, ["FiniteTake"], **SCALARS), 2)
transform("AssertPrevDataset", FIVE, ['name: "RangeDataset"'])
transform("OptionsDataset", FIVE, serialized_options=b"\x08\x01")
# TensorFlow crashes on it in a session.
signature_only("FinalizeDataset")
NO_NAMES = tensor([], "string")
transform("OptimizeDataset", FIVE, NO_NAMES)
transform("OptimizeDatasetV2", FIVE, NO_NAMES, NO_NAMES, NO_NAMES)
transform("RewriteDataset", FIVE, "noop_elimination")
transform("TakeDataset", op.UnwrapDatasetVariant(op.WrapDatasetVariant(FIVE)), 2)
transform("RepeatDataset", op.CacheDataset(numbers(2), "", **SCALARS), 2)
transform("CacheDatasetV2", FIVE, "", op.DummyMemoryCache())
transform("CacheDatasetV2", FIVE, "", op.AnonymousMemoryCache())
# It only chooses how threads are tuned.
leave("ModelDataset", "algorithm")

transform("BatchDataset", FIVE, 2, spec=VECTORS)
transform("BatchDatasetV2", FIVE, 2, True, spec=VECTORS)
transform("ParallelBatchDataset", FIVE, 3, 2, False, spec=VECTORS)
BATCHES = op.BatchDataset(FIVE, 3, **VECTORS)
transform(both("Unbatch"), BATCHES)
transform("RebatchDatasetV2", BATCHES, [1, 2], False, spec=VECTORS)
transform("SlidingWindowDataset", FIVE, 2, 1, 2, spec=VECTORS)
MATRICES: dict[str, Any] = {"output_types": ["int64"], "output_shapes": [[None, None]]}
padded = op.PaddedBatchDatasetV2(BATCHES, 2, [[4]], [int64(9)], True, output_shapes=[[None, None]])
case(op.DatasetToSingleElement(padded, **MATRICES))
for name in both("DenseToSparseBatch").split():
    spec = {"output_types": ["variant"], "output_shapes": [[3]]}
    case(op.DeserializeSparse(op.DatasetToSingleElement(op[name](BATCHES, 2, [4], **spec), **spec), dtype="int64"))
in_batch = Function(lambda window: op.BatchDataset(window, 9, **VECTORS), "variant")
windows = op.WindowDataset(FIVE, 2, 3, 1, False, output_types=["variant"], output_shapes=[[]])
transform("FlatMapDataset", windows, [], f=in_batch, spec=VECTORS)

SCALE, BELOW = Function(op.Mul, "int64", "int64"), Function(op.Less, "int64", "int64")
transform("MapDataset", FIVE, [int64(3)], f=SCALE)
transform("ParallelMapDataset ParallelMapDatasetV2", FIVE, [int64(3)], 2, f=SCALE)
transform(both("MapAndBatch"), FIVE, [int64(3)], 2, 2, False, f=SCALE, spec=VECTORS)
transform(
    f"FilterDataset {both('TakeWhile')}", numbers(5), [int64(2)], predicate=Function(op.NotEqual, "int64", "int64")
)
transform("ParallelFilterDataset", FIVE, [int64(3)], 2, predicate=BELOW)
transform(both("IgnoreErrors"), op.MapDataset(FIVE, [], f=Function(lambda x: op.Div(12, x), "int64"), **SCALARS))
transform(
    both("Scan"), FIVE, [int64(10)], [], f=Function(lambda total, x: [op.AddV2(total, x), total], "int64", "int64")
)
case(op.ReduceDataset(FIVE, [int64(10)], [], f=Function(op.Sub, "int64", "int64"), **SCALARS))

UP_TO = Function(lambda x: numbers(x, 5), "int64")
transform("InterleaveDataset", FIVE, [], 2, 2, f=UP_TO)
transform("ParallelInterleaveDatasetV2 ParallelInterleaveDatasetV3", FIVE, [], 2, 2, 2, f=UP_TO)
transform("ParallelInterleaveDatasetV4", FIVE, [], 2, 2, 1, 1, 2, f=UP_TO)
transform("LegacyParallelInterleaveDatasetV2", FIVE, [], 2, 2, 1, 1, f=UP_TO)
transform(both("ParallelInterleave"), FIVE, [], 2, 2, False, 1, 1, f=UP_TO)
choices = op.TensorSliceDataset([int64([1, 0, 1, 1, 0])], output_shapes=[[]])
transform(both("DirectedInterleave"), choices, [FIVE, numbers(7, 9)])

PARITY, ZERO = Function(lambda x: op.FloorMod(x, 2), "int64"), Function(op.ZerosLike, "int64")
functions: dict[str, Any] = {
    "reduce_func": Function(op.AddV2, "int64", "int64"),
    "finalize_func": Function(op.Neg, "int64"),
}
transform(both("GroupByReducer"), FIVE, [], [], [], [], key_func=PARITY, init_func=ZERO, **functions)
functions = {
    "reduce_func": Function(lambda key, window: op.BatchDataset(window, 9, **VECTORS), "int64", "variant"),
    "window_size_func": Function(lambda key: op.AddV2(key, 2), "int64"),
}
transform(both("GroupByWindow"), numbers(7), [], [], [], key_func=PARITY, **functions, spec=VECTORS)

for name in both("Random").split():
    transform("TakeDataset", op[name](7, 11, **SCALARS), 2)
transform("TakeDataset", op.RandomDatasetV2(7, 11, op.DummySeedGenerator(), **SCALARS), 2)
transform("SamplingDataset", numbers(9), 0.5, 7, 11)
transform("RepeatDataset", op.ShuffleDataset(FIVE, 3, 7, 11, **SCALARS), 2)
transform("RepeatDataset", op.ShuffleDatasetV3(FIVE, 3, 7, 11, op.DummySeedGenerator(), **SCALARS), 2)
transform("ShuffleAndRepeatDataset", FIVE, 3, 7, 11, 2)
transform("ShuffleAndRepeatDatasetV2", FIVE, 3, 7, 11, 2, op.DummySeedGenerator())
transform("ShuffleDatasetV2", FIVE, 3, op.AnonymousSeedGenerator(7, 11, True))
# TensorFlow has no CPU kernel for the first, that of the second asks for an input that it lacks, and the rest refuse
# the handles that they are meant for.
signature_only("ExperimentalMapDataset AnonymousRandomSeedGenerator")
signature_only("DeleteMemoryCache DeleteRandomSeedGenerator DeleteSeedGenerator")

case(op.DatasetCardinality(BATCHES, cardinality_options=b"\x08\x01"), op.ExperimentalDatasetCardinality(FIVE))
NAMED: dict[str, Any] = {"shared_name": "i", "container": ""}
for name in ("Iterator", "IteratorV2", "AnonymousIterator", "AnonymousIteratorV2", "AnonymousIteratorV3"):
    iterator = op[name](**SCALARS, **({} if "Anonymous" in name else NAMED))
    steps = [op.MakeIterator(numbers(3, 5), iterator), op.IteratorGetNext(iterator, **SCALARS)]
    steps += [op.IteratorGetNextSync(iterator, **SCALARS)]
    steps += [op.OptionalHasValue(op.IteratorGetNextAsOptional(iterator, **SCALARS))]
    case(*steps, *([op.DeleteIterator(*iterator)] if name == "AnonymousIteratorV2" else []))
iterator = op.IteratorV2(**SCALARS, **NAMED)
case(op.MakeIterator(numbers(0), iterator), op.IteratorGetNext(iterator, **SCALARS), fails=True)
for version in ("", "V2"):
    iterator = op.OneShotIterator(dataset_factory=Function(lambda: numbers(3, 5)), **SCALARS)
    case(
        op.IteratorGetNext(
            op[f"IteratorFromStringHandle{version}"](op.IteratorToStringHandle(iterator), **SCALARS), **SCALARS
        )
    )
