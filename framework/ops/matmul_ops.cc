#include "framework/ops/matmul_ops.h"

#include <algorithm>
#include <array>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {
namespace {

absl::Status PlanMatMul(ShapeContext& c, bool transpose_a, bool transpose_b, bool broadcasts) {
  RETURN_IF_ERROR(c.RequireMinRank(0, 2, "the left operand"));
  RETURN_IF_ERROR(c.RequireMinRank(1, 2, "the right operand"));
  const Shape &a = c.input(0), &b = c.input(1);
  const Shape a_batch = a.Slice(0, a.rank() - 2), b_batch = b.Slice(0, b.rank() - 2);
  const std::optional<Shape> batch =
      broadcasts ? Broadcast(a_batch, b_batch) : Unify(a_batch, b_batch);
  if (!batch.has_value())
    return InvalidArgument("the batch dimensions of %v and %v do not match", a, b);
  MatMulPlan plan = {.m = a.dim(a.rank() - (transpose_a ? 1 : 2)),
                     .n = b.dim(b.rank() - (transpose_b ? 2 : 1)),
                     .k = a.dim(a.rank() - (transpose_a ? 2 : 1)),
                     .transpose_a = transpose_a,
                     .transpose_b = transpose_b};
  if (!Compatible(plan.k, b.dim(b.rank() - (transpose_b ? 1 : 2)))) {
    return InvalidArgument("cannot multiply %v%s by %v%s", a, transpose_a ? " transposed" : "", b,
                           transpose_b ? " transposed" : "");
  }
  plan.output = batch->Concat({plan.m, plan.n});
  c.set_output(0, plan.output);
  if (c.is_concrete()) plan.SetBatch(*batch, a_batch, b_batch);
  c.SetPlan(std::move(plan));
  return absl::OkStatus();
}

absl::Status MatMulShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 2, "the left operand"));
  RETURN_IF_ERROR(c.RequireRank(1, 2, "the right operand"));
  return PlanMatMul(c, c.attr("transpose_a").boolean(), c.attr("transpose_b").boolean(), false);
}

template <bool kBroadcasts>
absl::Status BatchMatMulShape(ShapeContext& c) {
  return PlanMatMul(c, c.attr("adj_x").boolean(), c.attr("adj_y").boolean(), kBroadcasts);
}

void ComposeBatchMatMulV3(Composer& c) {
  const auto converted = [&](int input) {
    return CastTo(c, c.attr("Tout").type(), c.input(input));
  };
  c.SetOutputs({c.Add("BatchMatMulV2", {converted(0), converted(1)},
                      {{"adj_x", c.attr("adj_x")}, {"adj_y", c.attr("adj_y")}})});
}

// MatMul has no adjoint attributes, so it only transposes.
void ComposeComplexMatMul(Composer& c) {
  ComposeProductByParts(c, c.attr("adj_x").boolean(), c.attr("adj_y").boolean());
}

void ComposeSparseMatMul(Composer& c) {
  c.SetOutputs(
      {c.Add("MatMul",
             {CastTo(c, DataType::kFloat32, c.input(0)), CastTo(c, DataType::kFloat32, c.input(1))},
             {{"transpose_a", c.attr("transpose_a")}, {"transpose_b", c.attr("transpose_b")}})});
}

// TensorFlow multiplies bytes only in BatchMatMulV3, and unsigned integers not at all.
OpDef& AsMatMul(OpDef& op) {
  std::ranges::find(op.attrs, "T", &AttrDef::name)->allowed_types =
      kFloatTypes | kComplexTypes | kIndexTypes | TypeSet{DataType::kInt16};
  return op.Widens().ComposedBy(ComposeComplexMatMul);
}

OpDef& WithAdjoints(OpDef& op) {
  return op.Attrs({"adj_x: bool = false", "adj_y: bool = false", "grad_x: bool = false",
                   "grad_y: bool = false"});
}

}  // namespace

void MatMulPlan::SetBatch(const Shape& result, const Shape& of_a, const Shape& of_b) {
  if (of_b.num_elements() == 1 && !transpose_a) {
    m *= result.num_elements();
    batch = BroadcastPlan::Make({}, std::array{Shape(), Shape()});
  } else {
    batch = BroadcastPlan::Make(result, std::array{of_a, of_b});
  }
}

void DefineMatMulOps(OpRegistry& ops) {
  AsMatMul(ops.Define("MatMul", "(a: T, b: T) -> (product: T)"))
      .Attrs({"transpose_a: bool = false", "transpose_b: bool = false", "grad_a: bool = false",
              "grad_b: bool = false"})
      .Shapes(MatMulShape);
  ops.Define("SparseMatMul", "(a: Ta, b: Tb) -> (product: float32)")
      .Attrs({"Ta: floating = float32", "Tb: floating = float32", "transpose_a: bool = false",
              "transpose_b: bool = false", "a_is_sparse: bool = false",
              "b_is_sparse: bool = false"})
      .Shapes(MatMulShape)
      .ComposedBy(ComposeSparseMatMul);
  constexpr std::string_view kBatched = "(x: T, y: T) -> (output: T)";
  WithAdjoints(AsMatMul(ops.Define("BatchMatMul", kBatched))).Shapes(BatchMatMulShape<false>);
  WithAdjoints(AsMatMul(ops.Define("BatchMatMulV2", kBatched))).Shapes(BatchMatMulShape<true>);
  WithAdjoints(ops.Define("BatchMatMulV3", "(x: Ta, y: Tb) -> (output: Tout)"))
      .Shapes(BatchMatMulShape<true>)
      .ComposedBy(ComposeBatchMatMulV3);
}

}  // namespace runnel
