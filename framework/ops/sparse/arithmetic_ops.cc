#include "framework/ops/sparse/arithmetic_ops.h"

#include <algorithm>
#include <string>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/sparse/operand.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {

namespace {

absl::Status MergeShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const SparseOperand a, SparseOperandAt(c, 0));
  ASSIGN_OR_RETURN(const SparseOperand b, SparseOperandAt(c, 3));
  ASSIGN_OR_RETURN(const int64_t rank, CommonRank(a.rank, b.rank));
  if (rank == 0) return InvalidArgument("the operands must not be scalars");
  SetSparseOutput(c, {.rank = rank});
  return c.num_inputs() > 6 ? c.RequireRank(6, 0, "thresh") : absl::OkStatus();
}

absl::Status AddGradShape(ShapeContext& c) {
  const Shape vector = Shape::OfRank(1);
  ASSIGN_OR_RETURN(const SparseOperand sum, SparseOperandOf(c.input(3), c.input(0), vector));
  for (const int i : {0, 1}) {
    ASSIGN_OR_RETURN(const SparseOperand term, SparseOperandOf(c.input(1 + i), vector, {sum.rank}));
    c.set_output(i, {term.entries});
  }
  return absl::OkStatus();
}

// TensorFlow has kernels for these ranks alone.
absl::Status CheckElementwiseOperand(const ShapeContext& c) {
  ASSIGN_OR_RETURN(const SparseOperand sparse, SparseOperandAt(c, 0));
  if (sparse.rank == 0 || (sparse.rank > 5 && sparse.entries > 0))
    return InvalidArgument("the sparse operand's rank is %d, and not 1 to 5", sparse.rank);
  return absl::OkStatus();
}

absl::Status CwiseShape(ShapeContext& c) {
  RETURN_IF_ERROR(CheckElementwiseOperand(c));
  c.set_output(0, c.input(1));
  if (!c.is_concrete()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Shape shape, c.ShapeValue(2, "sp_shape"));
  if (Broadcast(shape, c.input(3)) == shape) return absl::OkStatus();
  return InvalidArgument("dense %v does not broadcast to sp_shape %v", c.input(3), shape);
}

absl::Status DenseAddShape(ShapeContext& c) {
  RETURN_IF_ERROR(CheckElementwiseOperand(c));
  ASSIGN_OR_RETURN(const Shape shape, c.ShapeValue(2, "a_shape"));
  c.set_output(0, c.input(3));
  if (Compatible(shape, c.input(3))) return absl::OkStatus();
  return InvalidArgument("a_shape %v must be that of b, %v", shape, c.input(3));
}

absl::Status MatMulShape(ShapeContext& c) {
  RETURN_IF_ERROR(SparseOperandAt(c, 0).status());
  ASSIGN_OR_RETURN(const Shape a, c.ShapeValue(2, "a_shape"));
  const Shape& b = c.input(3);
  const int row = c.attr("adjoint_a").boolean() ? 1 : 0,
            column = c.attr("adjoint_b").boolean() ? 0 : 1;
  if (a.rank() != 2 || b.rank() != 2 || !Compatible(a.dim(1 - row), b.dim(1 - column)))
    return InvalidArgument("%v and %v cannot be multiplied as matrices", a, b);
  c.set_output(0, {a.dim(row), b.dim(column)});
  return absl::OkStatus();
}

// Takes the adjoints beforehand, so that the kernel sees none.
void ComposeAdjoints(Composer& c) {
  const bool adjoint_a = c.attr("adjoint_a").boolean(), adjoint_b = c.attr("adjoint_b").boolean();
  if (!adjoint_a && !adjoint_b) return;

  const auto reverse = [&](Edge x) {
    return c.Add("ReverseV2", {x, c.Constant(Tensor::Of<int32_t>({1}, {-1}))});
  };
  std::vector<Edge> inputs = c.node().inputs;
  if (adjoint_a)
    inputs = {reverse(inputs[0]), ConjugateOf(c, inputs[1]), reverse(inputs[2]), inputs[3]};
  if (adjoint_b)
    inputs[3] = c.Add("Transpose",
                      {ConjugateOf(c, inputs[3]), c.Constant(Tensor::Of<int32_t>({2}, {1, 0}))});
  c.SetOutputs({c.Add("SparseTensorDenseMatMul", inputs)});
}

// Both operands are dense. The attributes that call them sparse are hints.
void ComposeSparseMatMul(Composer& c) {
  const auto as_float = [&](int input) { return CastTo(c, DataType::kFloat32, c.input(input)); };
  c.SetOutputs(
      {c.Add("MatMul", {as_float(0), as_float(1)},
             {{"transpose_a", c.attr("transpose_a")}, {"transpose_b", c.attr("transpose_b")}})});
}

absl::Status ReduceShape(ShapeContext& c) {
  RETURN_IF_ERROR(SparseOperandAt(c, 0).status());
  ASSIGN_OR_RETURN(const Shape input, c.ShapeValue(2, "input_shape"));
  const Ints axes = c.value(3).ToInts();
  if (!std::ranges::all_of(axes, [&](int64_t axis) { return c.IsKnown(axis); }))
    return absl::OkStatus();
  std::vector<bool> is_reduced(input.rank());
  for (const int64_t given : axes) {
    ASSIGN_OR_RETURN(const int axis, NormalizeAxis(given, input.rank()));
    is_reduced[axis] = true;
  }
  SparseReductionPlan plan;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (is_reduced[axis] && !c.attr("keep_dims").boolean()) continue;
    plan.result.Append(is_reduced[axis] ? 1 : input.dim(axis));
    plan.axes.push_back(is_reduced[axis] ? -1 : axis);
  }
  if (c.num_outputs() == 1) {
    c.set_output(0, plan.result);
  } else {
    SetSparseOutput(c, {.rank = plan.result.rank()});
  }
  c.SetPlan(std::move(plan));
  return absl::OkStatus();
}

absl::Status SoftmaxShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const SparseOperand input, SparseOperandAt(c, 0));
  if (input.rank == 0 || input.rank == 1)
    return InvalidArgument("the sparse tensor must have rank 2 or more, not %d", input.rank);
  c.set_output(0, {input.entries});
  return absl::OkStatus();
}

void DefineMerges(OpRegistry& ops) {
  const std::string operands =
      "(a_indices: int64, a_values: T, a_shape: int64, b_indices: int64, b_values: T, b_shape: "
      "int64";
  ops.Define("SparseAdd",
             operands + ", thresh: Treal) -> (sum_indices: int64, sum_values: T, sum_shape: int64)")
      .Attrs({"T: numeric", "Treal: real"})
      .Shapes(MergeShape);
  ops.Define("SparseAddGrad",
             "(backprop_val_grad: T, a_indices: int64, b_indices: int64, sum_indices: int64) -> "
             "(a_val_grad: T, b_val_grad: T)")
      .Attrs({"T: numeric"})
      .Shapes(AddGradShape);
  for (const char* name : {"SparseSparseMaximum", "SparseSparseMinimum"}) {
    ops.Define(name, operands + ") -> (output_indices: int64, output_values: T)")
        .Attrs({"T: numeric"})
        .Shapes(MergeShape)
        .Widens();
  }
}

void DefineReductions(OpRegistry& ops) {
  const auto define = [&](const std::string& name, std::string_view types) {
    const std::string inputs =
        "(input_indices: int64, input_values: T, input_shape: int64, reduction_axes: int32) -> ";
    for (OpDef* op :
         {&ops.Define(name, inputs + "(output: T)"),
          &ops.Define(name + "Sparse",
                      inputs + "(output_indices: int64, output_values: T, output_shape: int64)")})
      op->Attrs({types, "keep_dims: bool = false"}).Shapes(ReduceShape, {2, 3}).WithUnknownValues();
  };
  define("SparseReduceSum", "T: numeric");
  define("SparseReduceMax", "T: real");
  ops.Define("SparseSoftmax", "(sp_indices: int64, sp_values: T, sp_shape: int64) -> (output: T)")
      .Attrs({"T: floating"})
      .Shapes(SoftmaxShape)
      .Widens();
}

}  // namespace

void DefineSparseArithmeticOps(OpRegistry& ops) {
  DefineMerges(ops);
  DefineReductions(ops);
  for (const char* name : {"SparseDenseCwiseAdd", "SparseDenseCwiseMul", "SparseDenseCwiseDiv"}) {
    ops.Define(name, "(sp_indices: int64, sp_values: T, sp_shape: int64, dense: T) -> (output: T)")
        .Attrs({"T: numeric"})
        .Shapes(CwiseShape, {2})
        .WithUnknownValues()
        .Widens();
  }
  ops.Define("SparseTensorDenseAdd",
             "(a_indices: Tindices, a_values: T, a_shape: Tindices, b: T) -> (output: T)")
      .Attrs({"T: numeric", "Tindices: index"})
      .Shapes(DenseAddShape, {2})
      .WithUnknownValues();
  ops.Define("SparseTensorDenseMatMul",
             "(a_indices: Tindices, a_values: T, a_shape: int64, b: T) -> (product: T)")
      .Attrs({"Tindices: index = int64", "adjoint_a: bool = false", "adjoint_b: bool = false"})
      .Shapes(MatMulShape, {2})
      .WithUnknownValues()
      .Widens()
      .ComposedBy(ComposeAdjoints);
  ops.Define("SparseMatMul", "(a: Ta, b: Tb) -> (product: float32)")
      .Attrs({"Ta: floating = float32", "Tb: floating = float32", "transpose_a: bool = false",
              "transpose_b: bool = false", "a_is_sparse: bool = false",
              "b_is_sparse: bool = false"})
      .ComposedBy(ComposeSparseMatMul);
}

}  // namespace runnel
