#include <algorithm>
#include <bit>
#include <cmath>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/axis_plan.h"
#include "framework/ops/grouping/family.h"

namespace runnel {

namespace {

absl::Status BoundShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 2, "sorted_inputs"));
  RETURN_IF_ERROR(c.RequireRank(1, 2, "values"));
  if (!Compatible(c.input(0).dim(0), c.input(1).dim(0)))
    return InvalidArgument("sorted_inputs %v and values %v differ in rows", c.input(0), c.input(1));
  c.set_output(0, c.input(1));
  return absl::OkStatus();
}

absl::Status BucketizeShape(ShapeContext& c) {
  if (!std::ranges::is_sorted(c.attr("boundaries").reals()))
    return InvalidArgument("boundaries must be sorted");
  return SameShapeAsInput(c);
}

absl::Status NthElementShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  RETURN_IF_ERROR(c.RequireMinRank(0, 1, "input"));
  ASSIGN_OR_RETURN(const int64_t n, c.IntScalar(1, "n"));
  if (c.is_concrete() && (n < 0 || n >= input.back()))
    return InvalidArgument("n = %d is outside the last axis of %v", n, input);
  c.set_output(0, input.WithoutDim(input.rank() - 1));
  return absl::OkStatus();
}

absl::Status InTopKShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 2, "predictions"));
  if (!Compatible(c.input(0).Slice(0, 1), c.input(1)))
    return InvalidArgument("targets %v must match the rows of %v", c.input(1), c.input(0));
  c.set_output(0, c.input(1));
  return c.num_inputs() > 2 ? c.RequireRank(2, 0, "k") : absl::OkStatus();
}

void ComposeTopK(Composer& c) {
  const Edge k = c.Constant(Tensor::Scalar(c.attr("k").integer()));
  Node* top = c.AddNode("TopKV2", {c.input(0), k});
  c.SetOutputs({top->output(0), top->output(1)});
}

// The distances are squared. |p - c|^2 = |p|^2 - (2 p.c - |c|^2), so one matmul ranks the centers.
void ComposeNearestNeighbors(Composer& c) {
  const Edge points = c.input(0), centers = c.input(1), last = c.Constant(Tensor::Scalar(-1));
  const auto squared_norms = [&](Edge x, bool keeps_dims) {
    return c.Add("Sum", {c.Add("Square", {x}), last}, {{"keep_dims", keeps_dims}});
  };
  const Edge products = c.Add("MatMul", {points, centers}, {{"transpose_b", true}}),
             norms = squared_norms(centers, false),
             nearness = c.Add("Sub", {c.Add("AddV2", {products, products}), norms}),
             count = c.Add("Size", {norms}, {{"out_type", DataType::kInt64}});
  Node* nearest = c.AddNode("TopKV2", {nearness, c.Add("Minimum", {c.input(2), count})},
                            {{"index_type", DataType::kInt64}});
  c.SetOutputs(
      {nearest->output(1), c.Add("Sub", {squared_norms(points, true), nearest->output(0)})});
}

// TensorFlow's CPU kernel is TopK, for the largest along the last axis. It has the other forms
// only under XLA, which answers exactly too.
void ComposeApproxTopK(Composer& c) {
  if (c.attr("is_max_k").boolean() && c.attr("reduction_dimension").integer() == -1) ComposeTopK(c);
}

// Returns how many candidates XLA gives when it does not aggregate to the best k. The count is a
// whole number of TPU tiles, large enough that the best k are likely to fall in different bins.
absl::StatusOr<int64_t> CandidateCount(const ShapeContext& c, int64_t length) {
  const int64_t tile = c.input(0).rank() == 1 ? 1024 : 128, k = c.attr("k").integer(),
                given = c.attr("reduction_input_size_override").integer();
  const double recall = c.attr("recall_target").real();
  if (length <= tile || recall == 1) return length;
  if (k == 1) return tile;
  if (given >= 0 && given < length)
    return InvalidArgument("reduction_input_size_override %d is less than %d", given, length);
  const double wanted = static_cast<double>(1 - k) / std::log(recall);
  const int64_t places =
      wanted < static_cast<double>(length) ? std::max(static_cast<int64_t>(wanted), tile) : length;
  const uint64_t reduction = std::bit_floor<uint64_t>(std::max(given, length) / places);
  if (reduction == 1) return length;
  const auto most = std::bit_ceil<uint64_t>(length / tile);
  return CeilDiv(CeilDiv(length, tile), static_cast<int64_t>(std::min(reduction, most))) * tile;
}

absl::Status ApproxTopKShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  ASSIGN_OR_RETURN(const int axis,
                   NormalizeAxis(c.attr("reduction_dimension").integer(), input.rank()));
  int64_t count = c.attr("k").integer();
  const int64_t length = input.dim(axis);
  if (count < 0 || (length != kUnknownDim && count > length))
    return InvalidArgument("k = %d is outside axis %d of %v", count, axis, input);
  if (const float recall = c.attr("recall_target").real(); !(recall > 0 && recall <= 1))
    return InvalidArgument("recall_target %g is outside (0, 1]", recall);
  if (!c.attr("aggregate_to_topk").boolean()) {
    ASSIGN_OR_RETURN(count, CandidateCount(c, length));
  }
  if (c.is_concrete() && count > length)
    return InvalidArgument("%d candidates are more than axis %d of %v has", count, axis, input);
  for (const int output : {0, 1}) c.set_output(output, input.WithDim(axis, count));
  if (c.is_concrete()) c.SetPlan(AxisPlan::Of(input, axis));
  return absl::OkStatus();
}

}  // namespace

void DefineOrderOps(OpRegistry& ops) {
  ops.Define("NearestNeighbors",
             "(points: float32, centers: float32, k: int64) -> "
             "(nearest_center_indices: int64, nearest_center_distances: float32)")
      .ComposedBy(ComposeNearestNeighbors);
  for (const char* name : {"LowerBound", "UpperBound"}) {
    ops.Define(name, "(sorted_inputs: T, values: T) -> (output: out_type)")
        .Attrs({"out_type: index = int32"})
        .Shapes(BoundShape)
        .Widens();
  }
  ops.Define("Bucketize", "(input: T) -> (output: int32)")
      .Attrs({"T: real", "boundaries: list(float)"})
      .Shapes(BucketizeShape);
  ops.Define("NthElement", "(input: T, n: int32) -> (values: T)")
      .Attrs({"T: real", "reverse: bool = false"})
      .Shapes(NthElementShape, {1})
      .WithUnknownValues()
      .Widens();
  ops.Define("InTopK", "(predictions: float32, targets: T) -> (precision: bool)")
      .Attrs({"T: index = int32", "k: int"})
      .Shapes(InTopKShape);
  ops.Define("InTopKV2", "(predictions: float32, targets: T, k: T) -> (precision: bool)")
      .Attrs({"T: index = int32"})
      .Shapes(InTopKShape);
  ops.Define("TopK", "(input: T) -> (values: T, indices: int32)")
      .Attrs({"T: real", "k: int", "sorted: bool = true"})
      .ComposedBy(ComposeTopK);
  ops.Define("ApproxTopK", "(input: T) -> (values: T, indices: int32)")
      .Attrs({"T: floating", "k: int", "reduction_dimension: int = -1",
              "recall_target: float = 0.95", "is_max_k: bool = true",
              "reduction_input_size_override: int = -1", "aggregate_to_topk: bool = true"})
      .Shapes(ApproxTopKShape)
      .Widens()
      .ComposedBy(ComposeApproxTopK);
}

}  // namespace runnel
