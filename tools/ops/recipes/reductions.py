"""Ops that reduce, sort, group or count."""

import math

from recording.attributes import leave
from recording.cases import each
from recording.signatures import signature_only
from recording.tensors import floats, int64, ints, positives

each("EuclideanNorm Max Mean Min Prod Sum", floats(2, 3, 2), [0, -1])
each("Max Mean Min Prod Sum", ints(2, 3), 1)
each("Max Mean Min Prod Sum", floats(0, 2), 0)
each("Max Sum", [[1, math.nan], [2, 3]], 1)
each("Mean Sum", floats(2, 3, dtype="float16"), 0)
each("Prod Sum", floats(3, dtype="complex64"), 0)
each("Sum", floats(2), 1, fails=True)
each("All Any", [[True, False], [True, True], [False, False]], 1)
each("ArgMax ArgMin", floats(2, 4), -1)
each("ArgMax ArgMin", [[1, 5], [1, 5], [3, 0]], 0)
each("Cumprod Cumsum CumulativeLogsumexp", floats(2, 3), 1)
each("Cumsum", ints(3, 2), 0, exclusive=True, reverse=True)
each("L2Loss", floats(2, 3))

# Its kernel asks for an attribute that only TopKV2 has.
signature_only("TopK")
each("TopKV2", [[1.0, 3, 3, 2], [0, -1, 5, 0]], 3)
each("ApproxTopK", floats(2, 5), k=2, xla=True)
each("ApproxTopK", floats(4, 2), k=2, reduction_dimension=0, recall_target=0.8, xla=True)
# Which of the largest come first is open without `sorted`, and the others only tune the search on a TPU.
leave("TopKV2", "sorted")
leave("ApproxTopK", "aggregate_to_topk reduction_input_size_override")
each("InTopK", floats(3, 4), [0, 3, 1], k=2)
each("InTopKV2", floats(3, 4), [0, 3, 1], 2)
each("NthElement", floats(2, 4), 1)
each("LowerBound UpperBound", [[1.0, 2, 2, 5]], [[0, 2, 3, 9]])
each("NearestNeighbors", floats(2, 2), floats(4, 2), 2)

each("Unique UniqueWithCounts", [4, 1, 4, 7, 1])
each("Unique", ["b", "a", "b"])
each("UniqueV2 UniqueWithCountsV2", [[1, 2, 1], [3, 4, 3]], [1])
each("ListDiff", [1, 5, 2, 5, 3], [2, 9])

each("SegmentMax SegmentMean SegmentMin SegmentProd SegmentSum", floats(4, 2), [0, 0, 2, 2])
each("SegmentSum", floats(2), [1, 0], fails=True)
each("SegmentMaxV2 SegmentMinV2 SegmentProdV2 SegmentSumV2", floats(3, 2), [0, 0, 2], 4, xla=True)
each("UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum", floats(4, 2), [2, 0, -1, 2], 3)
each("UnsortedSegmentSum", floats(2), [0, 2], 2, fails=True)
for kind in ("Mean", "SqrtN", "Sum"):
    each(f"SparseSegment{kind}", floats(3, 2), [2, 0, 2], [0, 0, 2])
    each(f"SparseSegment{kind}WithNumSegments", floats(3, 2), [2, 0, 2], [0, 0, 1], 3)
    each(f"SparseSegment{kind}Grad SparseSegment{kind}GradV2", floats(2, 2), [2, 0, 2], [0, 0, 1], 4)

each("Bincount", [1, 3, 1, 7], 4, floats(4))
each("DenseBincount", [[1, 3, 1], [0, 0, 9]], 4, floats(0))
each("RaggedBincount", [0, 3, 3, 4], [1, 2, 1, 0], 3, floats(4))
each("SparseBincount", [[0, 0], [0, 1], [1, 0]], [1, 1, 2], [2, 2], 3, floats(3))
for limits in ({}, {"minlength": 5, "maxlength": 6}):
    values, weights = int64([1, 7, 1, 2]), positives(4)
    each("DenseCountSparseOutput", values.reshape(2, 2), weights.reshape(2, 2), binary_output=False, **limits)
    each("RaggedCountSparseOutput", [0, 3, 4], values, weights, binary_output=False, **limits)
    indices = [[0, 0], [0, 1], [0, 2], [1, 0]]
    each("SparseCountSparseOutput", indices, values, [2, 3], weights, binary_output=False, **limits)
each("HistogramFixedWidth", [-5, 0, 1.5, 2.1, 4, 15], [0, 5], 5)
