#include "framework/ops/grouping/segment_ops.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/indexing_ops.h"

namespace runnel {

namespace {

absl::StatusOr<int64_t> RowCount(const ShapeContext& c, int index, std::string_view role) {
  RETURN_IF_ERROR(c.RequireRank(index, 0, role));
  ASSIGN_OR_RETURN(const Shape count, c.ShapeValue(index, role));
  return count.dim(0);
}

absl::Status SortedShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(1, 1, "segment_ids"));
  ASSIGN_OR_RETURN(const Shape row, RowShape(c.input(0), c.input(1), "segment_ids"));
  c.set_output(0, row.WithInsertedDim(0, kUnknownDim));
  return absl::OkStatus();
}

absl::Status UnsortedShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const int64_t segments, RowCount(c, 2, "num_segments"));
  ASSIGN_OR_RETURN(const Shape row, RowShape(c.input(0), c.input(1), "segment_ids"));
  c.set_output(0, row.WithInsertedDim(0, segments));
  return absl::OkStatus();
}

// A fourth input, if there is one, gives the rows of the result.
absl::Status SparseShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireMinRank(0, 1, "the data"));
  RETURN_IF_ERROR(c.RequireRank(1, 1, "indices"));
  if (!Compatible(c.input(1), c.input(2)))
    return InvalidArgument("segment_ids %v must match indices %v", c.input(2), c.input(1));
  int64_t rows = kUnknownDim;
  if (c.num_inputs() > 3) {
    ASSIGN_OR_RETURN(rows, RowCount(c, 3, "the number of rows"));
  }
  c.set_output(0, c.input(0).WithDim(0, rows));
  return absl::OkStatus();
}

absl::Status SparseGradV2Shape(ShapeContext& c) {
  RETURN_IF_ERROR(SparseShape(c));
  c.set_output(0, c.input(0).WithDim(0, kUnknownDim));
  c.set_output(1, {kUnknownDim});
  return absl::OkStatus();
}

// SegmentSumV2 and its like differ from the unsorted ops only in what they may assume.
void ComposeSortedV2(Composer& c) {
  const std::string& op = c.node().op;
  c.SetOutputs({c.Add("Unsorted" + op.substr(0, op.rfind("V2")), c.node().inputs)});
}

OpDef& DefineSorted(OpRegistry& ops, std::string_view name, std::string_view types) {
  return ops.Define(name, "(data: T, segment_ids: Tindices) -> (output: T)")
      .Attrs({types, "Tindices: index"})
      .Shapes(SortedShape);
}

OpDef& DefineCounted(OpRegistry& ops, std::string_view name, std::string_view types) {
  return ops
      .Define(name, "(data: T, segment_ids: Tindices, num_segments: Tnumsegments) -> (output: T)")
      .Attrs({types, "Tindices: integer", "Tnumsegments: index = int32"})
      .Shapes(UnsortedShape, {2})
      .WithUnknownValues();
}

void DefineSparse(OpRegistry& ops, std::string_view reduction, std::string_view types) {
  const auto define = [&](std::string_view suffix, std::string_view signature) -> OpDef& {
    return ops.Define(absl::StrCat("SparseSegment", reduction, suffix), signature)
        .Attrs({"T: floating", "Tidx: index = int32", "Tsegmentids: index = int32"})
        .WithUnknownValues()
        .Widens();
  };
  define("", "(data: T, indices: Tidx, segment_ids: Tsegmentids) -> (output: T)")
      .Attrs({types, "sparse_gradient: bool = false"})
      .Shapes(SparseShape);
  define("WithNumSegments",
         "(data: T, indices: Tidx, segment_ids: Tsegmentids, num_segments: Tnumsegments) -> "
         "(output: T)")
      .Attrs({types, "Tnumsegments: index = int32", "sparse_gradient: bool = false"})
      .Shapes(SparseShape, {3});
  define("Grad",
         "(grad: T, indices: Tidx, segment_ids: Tsegmentids, output_dim0: int32) -> (output: T)")
      .Shapes(SparseShape, {3});
  define("GradV2",
         "(grad: T, indices: Tidx, segment_ids: Tsegmentids, dense_output_dim0: int32) -> "
         "(output: T, sorted_unique_indices: Tidx)")
      .Shapes(SparseGradV2Shape, {3});
}

}  // namespace

absl::StatusOr<int64_t> CountSortedSegments(const Tensor& ids) {
  int64_t last = -1;
  for (const int64_t id : ids.ToInts()) {
    if (id < 0) return InvalidArgument("segment_ids must not be negative, but hold %d", id);
    if (id < last)
      return InvalidArgument("segment_ids must be sorted, but %d follows %d", id, last);
    last = id;
  }
  return AddDims(std::max<int64_t>(last, 0), last < 0 ? 0 : 1);
}

void DefineSegmentOps(OpRegistry& ops) {
  constexpr std::string_view kNumeric = "T: numeric", kReal = "T: real";
  // The other reductions keep their dtype, whose limits and overflow show in their results.
  DefineSorted(ops, "SegmentSum", kNumeric).Widens();
  DefineSorted(ops, "SegmentMean", kNumeric);
  DefineSorted(ops, "SegmentProd", kNumeric);
  DefineSorted(ops, "SegmentMax", kReal);
  DefineSorted(ops, "SegmentMin", kReal);
  DefineCounted(ops, "UnsortedSegmentSum", kNumeric).Widens();
  DefineCounted(ops, "UnsortedSegmentProd", kNumeric);
  DefineCounted(ops, "UnsortedSegmentMax", kReal);
  DefineCounted(ops, "UnsortedSegmentMin", kReal);
  DefineCounted(ops, "SegmentSumV2", kNumeric).ComposedBy(ComposeSortedV2);
  DefineCounted(ops, "SegmentProdV2", kNumeric).ComposedBy(ComposeSortedV2);
  DefineCounted(ops, "SegmentMaxV2", kReal).ComposedBy(ComposeSortedV2);
  DefineCounted(ops, "SegmentMinV2", kReal).ComposedBy(ComposeSortedV2);
  DefineSparse(ops, "Sum", kReal);
  DefineSparse(ops, "Mean", "T: floating");
  DefineSparse(ops, "SqrtN", "T: floating");
}

}  // namespace runnel
