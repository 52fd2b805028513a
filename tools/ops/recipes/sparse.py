"""Sparse and ragged tensors."""

from typing import Any

from recording.attributes import leave
from recording.cases import case, each
from recording.graph import op
from recording.tensors import floats, int64, positives, tensor

# Each is the indices, the values and the shape.
A = (int64([[0, 1], [0, 2], [2, 0]]), tensor([1.5, -2, 3], "float32"), int64([3, 3]))
B = (int64([[0, 2], [1, 1]]), tensor([2.25, 4], "float32"), int64([3, 3]))

each("SparseToDense", A[0], A[2], A[1], 9)
each("SparseToDense", [2, 0], [3], 1.5, 0, fails=True)
each("SparseReorder", A[0][::-1], A[1], A[2])
each("SparseReshape", A[0], A[2], [-1, 1])
each("SparseConcat", *zip(A, B, strict=True), concat_dim=-1)
each("SparseSplit", 1, *A, num_split=2)
part = op.SparseSlice(*A, [0, 1], [2, 5])
case(part, op.SparseSliceGrad(part[1], A[0], [0, 1], part[0]))
filled = op.SparseFillEmptyRows(*A, 9)
case(filled, op.SparseFillEmptyRowsGrad(filled[3], filled[1]))
total = op.SparseAdd(*A, *B, 0.5)
case(total, op.SparseAddGrad(total[1], A[0], B[0], total[0]))
each("SparseSparseMaximum SparseSparseMinimum", *A, *B)
each("SparseDenseCwiseAdd SparseDenseCwiseDiv SparseDenseCwiseMul", *A, positives(3))
each("SparseTensorDenseAdd SparseTensorDenseMatMul", *A, floats(3, 3))
each("SparseReduceMax SparseReduceMaxSparse SparseReduceSum SparseReduceSumSparse", *A, [1])
each("SparseSoftmax", *A)
for dtype in ("string", "variant"):
    case(op.DeserializeSparse(op.SerializeSparse(*A, out_type=dtype), dtype="float32"))
    case(op.DeserializeSparse(op.SerializeManySparse(*A, out_type=dtype), dtype="float32"))
serialized = op.SerializeManySparse(*B)
case(serialized, op.DeserializeManySparse(serialized, dtype="float32"))
each("SerializeManySparse SerializeSparse", A[0], ["a", "", "bc"], A[2])

SET, OTHER_SET = (A[0], [1, 4, 2], A[2]), (B[0], [4, 5], B[2])
each("SetSize", *SET)
for operation in ("a-b", "b-a", "intersection", "union"):
    dense = [[1, 5], [5, 5], [3, 2]]
    case(
        op.DenseToDenseSetOperation(dense, [[5], [6], [2]], set_operation=operation),
        op.DenseToSparseSetOperation(dense, *SET, set_operation=operation),
        op.SparseToSparseSetOperation(*SET, *OTHER_SET, set_operation=operation),
    )

COLUMNS = ([[[0, 0], [0, 1], [1, 0]]], [["a", "b", "c"]], [[2, 2]], [int64([[7], [8]])])
each("SparseCross", *COLUMNS, hashed_output=False, num_buckets=0, hash_key=0, out_type="string", internal_type="int64")
each(
    "SparseCross", *COLUMNS, hashed_output=True, num_buckets=1000, hash_key=95, out_type="int64", internal_type="int64"
)
each("SparseCrossV2", *COLUMNS, "-")
each("SparseCrossHashed", *COLUMNS, 1000, False, [1, 2])
each("SparseCrossHashed", *COLUMNS[:3], [[["x"], ["y"]]], 1000, True, [1, 2])
# TensorFlow crashes on int32.
leave("RaggedCross", "out_row_splits_type")
for hashed, dtype in ((False, "string"), (True, "int64")):
    attrs: dict[str, Any] = {
        "hashed_output": hashed,
        "num_buckets": 100 * hashed,
        "hash_key": 95,
        "out_values_type": dtype,
    }
    each(
        "RaggedCross",
        [["x", "y"]],
        [int64([0, 1, 2])],
        *COLUMNS,
        input_order="DRS",
        out_row_splits_type="int64",
        **attrs,
    )

SPLITS, VALUES = int64([0, 2, 2, 3]), tensor([1.5, -2, 3], "float32")
each("RaggedRange", [0, 5, 3], [3, 0, 3], [2, -2, 1])
each("RaggedGather", [SPLITS], VALUES, [2, 0, 1], OUTPUT_RAGGED_RANK=1)
each("RaggedTensorToSparse", [int64([0, 1, 3]), SPLITS], VALUES)
each("RaggedTensorToTensor", int64(-1), VALUES, 9, [SPLITS], row_partition_types=["ROW_SPLITS"])
ROW_IDS = ["FIRST_DIM_SIZE", "VALUE_ROWIDS"]
each("RaggedTensorToTensor", int64([4, 1]), VALUES, 9, [int64(3), int64([0, 0, 2])], row_partition_types=ROW_IDS)
filled = op.RaggedFillEmptyRows([0, 0, 2], VALUES, 4, 9)
case(filled, op.RaggedFillEmptyRowsGrad(filled[3], filled[1]))
for batched, dtype in ((False, "int64"), (True, "int32")):
    encoded = op.RaggedTensorToVariant([SPLITS.astype(dtype)], VALUES, batched_input=batched)
    attrs = {"input_ragged_rank": int(not batched), "output_ragged_rank": 1, "Tsplits": dtype}
    case(op.RaggedTensorFromVariant(encoded, Tvalues="float32", **attrs))
case(op.RaggedTensorToVariantGradient(encoded, SPLITS.astype("int32"), [3], Tvalues="float32"))
