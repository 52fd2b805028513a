#include "framework/ops/reduction_ops.h"

#include <algorithm>
#include <limits>

#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {
namespace {

ReductionPlan PlanStages(const Shape& input, const Ints& reduced) {
  ReductionPlan plan;
  int64_t inner = 1;
  for (int axis = input.rank(); axis > 0;) {
    int64_t length = 1;
    for (; axis > 0 && (reduced[axis - 1] != 0 || input.dim(axis - 1) == 1); --axis)
      length *= input.dim(axis - 1);
    if (length != 1) plan.stages.push_back({input.Elements(0, axis), length, inner});
    plan.count *= length;
    if (axis > 0) inner *= input.dim(--axis);
  }
  if (plan.stages.empty()) plan.stages.push_back({1, 1, input.num_elements()});
  return plan;
}

absl::Status ReductionShape(ShapeContext& c) {
  const Shape& input = c.input(0);

  Ints reduced(input.rank(), 0);
  for (const int64_t given : c.value(1).ToInts()) {
    ASSIGN_OR_RETURN(const int axis, NormalizeAxis(given, input.rank()));
    if (reduced[axis]++ != 0) return InvalidArgument("axis %d is given twice", axis);
  }
  const bool keeps = c.attr("keep_dims").boolean();
  Shape output;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (reduced[axis] == 0 || keeps) output.Append(reduced[axis] == 0 ? input.dim(axis) : 1);
  }
  c.set_output(0, output);
  if (c.is_concrete()) c.SetPlan(PlanStages(input, reduced));
  return absl::OkStatus();
}

absl::StatusOr<int> PlanAxisInput(ShapeContext& c) {
  ASSIGN_OR_RETURN(const int64_t given, c.IntScalar(1, "the axis"));
  ASSIGN_OR_RETURN(const int axis, NormalizeAxis(given, c.input(0).rank()));
  c.SetPlan(AxisPlan::Of(c.input(0), axis));
  return axis;
}

absl::Status ArgShape(ShapeContext& c) {
  // TensorFlow lets a graph have such a node, and refuses only to run it.
  if (!c.is_concrete() && c.input(0).is_scalar()) return ScalarOutputs(c);
  ASSIGN_OR_RETURN(const int axis, PlanAxisInput(c));
  if (c.input(0).dim(axis) == 0) return InvalidArgument("axis %d of %v is empty", axis, c.input(0));
  c.set_output(0, c.input(0).WithoutDim(axis));
  return absl::OkStatus();
}

absl::Status ScanShape(ShapeContext& c) {
  c.set_output(0, c.input(0));
  return PlanAxisInput(c).status();
}

absl::Status LastAxisShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireMinRank(0, 1, "the input"));
  c.SetPlan(AxisPlan::Of(c.input(0), c.input(0).rank() - 1));
  return SameShapeAsInput(c);
}

absl::Status TopKShape(ShapeContext& c) {
  RETURN_IF_ERROR(LastAxisShape(c));
  const Shape& input = c.input(0);
  ASSIGN_OR_RETURN(const int64_t k, c.IntScalar(1, "k"));
  if (c.IsKnown(k) && (k < 0 || (input.back() != kUnknownDim && k > input.back()))) {
    return InvalidArgument("k = %d must lie between 0 and the last dimension of %v", k, input);
  }
  for (const int output : {0, 1})
    c.set_output(output, input.WithDim(input.rank() - 1, std::max(k, kUnknownDim)));
  return absl::OkStatus();
}

// The minimum or maximum of no elements must be a limit of the narrow dtype, and not of the dtype
// that it is widened to.
void ComposeNarrowExtreme(Composer& c) {
  const DataType dtype = c.attr("T").type();
  if (dtype != DataType::kInt8 && dtype != DataType::kInt16) return;
  const bool is_max = c.node().Is("Max");
  const int limit = dtype == DataType::kInt8 ? 1 << 7 : 1 << 15;
  const Edge extreme =
      c.Add(c.node().op, {CastTo(c, DataType::kInt32, c.input(0)), c.input(1)}, c.node().attrs);
  const Edge bound = NumberOf(c, DataType::kInt32, is_max ? -limit : limit - 1);
  c.SetOutputs({CastTo(c, dtype, c.Add(is_max ? "Maximum" : "Minimum", {extreme, bound}))});
}

void ComposeEuclideanNorm(Composer& c) {
  const DataType dtype = c.attr("T").type();
  const Edge x =
      dtype == DataType::kBfloat16 ? CastTo(c, DataType::kFloat32, c.input(0)) : c.input(0);
  const Edge sum = c.Add("Sum", {c.Add("Mul", {x, ConjugateOf(c, x)}), c.input(1)}, c.node().attrs);
  const Edge root =
      c.Add("Sqrt", {kIntegerTypes.contains(dtype) ? CastTo(c, DataType::kFloat64, sum) : sum});
  c.SetOutputs({CastTo(c, dtype, root)});
}

}  // namespace

void DefineReductionOps(OpRegistry& ops) {
  constexpr std::string_view kAxisType = "Tidx: index = int32",
                             kKeepDims = "keep_dims: bool = false";
  for (const auto& [name, composition] :
       {std::pair<const char*, Composition>{"Sum", ComposeLinearByParts},
        {"Mean", ComposeLinearByParts},
        {"Prod", nullptr},
        {"Max", ComposeNarrowExtreme},
        {"Min", ComposeNarrowExtreme},
        {"EuclideanNorm", ComposeEuclideanNorm}}) {
    ops.Define(name, "(input: T, reduction_indices: Tidx) -> (output: T)")
        .Attrs({"T: numeric", kAxisType, kKeepDims})
        .Shapes(ReductionShape, {1})
        .Widens()
        .ComposedBy(composition);
  }
  for (const char* name : {"All", "Any"}) {
    ops.Define(name, "(input: bool, reduction_indices: Tidx) -> (output: bool)")
        .Attrs({kAxisType, kKeepDims})
        .Shapes(ReductionShape, {1});
  }
  for (const char* name : {"ArgMax", "ArgMin"}) {
    ops.Define(name, "(input: T, dimension: Tidx) -> (output: output_type)")
        .Attrs({"T: plain", "Tidx: integer = int32", "output_type: integer = int64"})
        .Shapes(ArgShape, {1})
        .Widens();
  }
  for (const char* name : {"Cumsum", "Cumprod", "CumulativeLogsumexp"}) {
    ops.Define(name, "(x: T, axis: Tidx) -> (out: T)")
        .Attrs({"T: numeric", kAxisType, "exclusive: bool = false", "reverse: bool = false"})
        .Shapes(ScanShape, {1})
        .Widens();
  }
  ops.Define("Softmax", "(logits: T) -> (softmax: T)")
      .Attrs({"T: floating"})
      .Shapes(LastAxisShape)
      .Widens();
  ops.Define("LogSoftmax", "(logits: T) -> (logsoftmax: T)")
      .Attrs({"T: floating"})
      .Shapes(LastAxisShape)
      .Widens();
  ops.Define("TopKV2", "(input: T, k: Tk) -> (values: T, indices: index_type)")
      .Attrs(
          {"T: real", "Tk: integer = int32", "index_type: integer = int32", "sorted: bool = true"})
      .Shapes(TopKShape, {1})
      .WithUnknownValues()
      .Widens();
}

}  // namespace runnel
