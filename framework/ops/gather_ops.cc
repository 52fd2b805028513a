#include "framework/ops/gather_ops.h"

#include "framework/base/errors.h"
#include "framework/graph/shape_context.h"

namespace runnel {
namespace {

absl::Status GatherAlong(ShapeContext& c, int64_t given_axis, int64_t batch_dims) {
  const Shape &params = c.input(0), &indices = c.input(1);
  RETURN_IF_ERROR(c.RequireMinRank(0, 1, "params"));
  ASSIGN_OR_RETURN(const int axis, NormalizeAxis(given_axis, params.rank()));
  const int64_t batch_rank = batch_dims < 0 ? batch_dims + indices.rank() : batch_dims;
  if (batch_rank < 0 || batch_rank > indices.rank() || batch_rank > axis) {
    return InvalidArgument("batch_dims %d must not exceed axis %d or the rank of indices %v",
                           batch_dims, axis, indices);
  }
  const auto batch = static_cast<int>(batch_rank);
  if (!Compatible(params.Slice(0, batch), indices.Slice(0, batch))) {
    return InvalidArgument("params %v and indices %v differ in their %d batch dimensions", params,
                           indices, batch);
  }
  c.set_output(0, params.Slice(0, axis).Concat(indices.From(batch)).Concat(params.From(axis + 1)));
  c.SetPlan(GatherPlan{.batches = params.Elements(0, batch),
                       .outer = params.Elements(batch, axis),
                       .limit = params.dim(axis),
                       .inner = params.ElementsFrom(axis + 1),
                       .count = indices.ElementsFrom(batch),
                       .checks_empty = c.attr(kChecksEmptyAttr).boolean()});
  return absl::OkStatus();
}

absl::Status GatherShape(ShapeContext& c) { return GatherAlong(c, 0, 0); }

absl::Status GatherV2Shape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const int64_t axis, c.IntScalar(2, "axis"));
  return GatherAlong(c, axis, c.attr("batch_dims").integer());
}

// Returns the shape of all the slices of `tensor` that `indices` names.
absl::StatusOr<Shape> PlanSlices(ShapeContext& c, const Shape& tensor, const Shape& indices) {
  if (indices.back() == kUnknownDim) return Shape::UnknownRank();
  if (indices.back() > tensor.rank())
    return InvalidArgument("indices %v has more coordinates than %v has axes", indices, tensor);
  const auto depth = static_cast<int>(indices.back());
  const Shape tuples = indices.Slice(0, indices.rank() - 1);
  if (tuples.num_elements() > 0 && tensor.num_elements() == 0) {
    return InvalidArgument("indices %v refers to the empty tensor %v", indices, tensor);
  }
  c.SetPlan(SlicesPlan{.bounds = tensor.Slice(0, depth),
                       .count = tuples.num_elements(),
                       .slice_size = tensor.ElementsFrom(depth),
                       .ignores_bad_indices = c.attr("bad_indices_policy").text() == "IGNORE"});
  return tuples.Concat(tensor.From(depth));
}

absl::Status GatherNdShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireMinRank(0, 1, "params"));
  RETURN_IF_ERROR(c.RequireMinRank(1, 1, "indices"));
  ASSIGN_OR_RETURN(const Shape output, PlanSlices(c, c.input(0), c.input(1)));
  c.set_output(0, output);
  return absl::OkStatus();
}

absl::Status ScatterInto(ShapeContext& c, const Shape& tensor, int indices_input) {
  RETURN_IF_ERROR(c.RequireMinRank(indices_input, 1, "indices"));
  RETURN_IF_ERROR(c.RequireMinRank(indices_input + 1, 1, "updates"));
  if (tensor.rank() < 1) return InvalidArgument("cannot scatter into a scalar");
  Shape indices = c.input(indices_input);
  const Shape& updates = c.input(indices_input + 1);
  if (indices.rank() == 1) {
    if (indices.dim(0) > 0)
      return InvalidArgument(
          "indices %v needs an axis for the tuples, and one for their coordinates", indices);
    indices.Append(1);
  }
  ASSIGN_OR_RETURN(const Shape slices, PlanSlices(c, tensor, indices));
  if (!Compatible(slices, updates)) {
    return InvalidArgument("indices %v into %v need updates %v, not %v", indices, tensor, slices,
                           updates);
  }
  c.set_output(0, tensor);
  return absl::OkStatus();
}

absl::Status ScatterNdShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(2, 1, "shape"));
  ASSIGN_OR_RETURN(const Shape shape, c.ShapeValue(2, "shape"));
  return ScatterInto(c, shape, 0);
}

absl::Status TensorScatterShape(ShapeContext& c) { return ScatterInto(c, c.input(0), 1); }

}  // namespace

void DefineGatherOps(OpRegistry& ops) {
  constexpr std::string_view kPolicy = "bad_indices_policy: string = ''";
  ops.Define("Gather", "(params: Tparams, indices: Tindices) -> (output: Tparams)")
      .Attrs({"Tindices: index", "validate_indices: bool = true"})
      .Shapes(GatherShape);
  ops.Define(kGatherFromWeightOp, "(params: Tparams, indices: Tindices) -> (output: Tparams)")
      .Attrs({"Tindices: integer"})
      .Shapes(GatherShape);
  ops.Define("GatherV2", "(params: Tparams, indices: Tindices, axis: Taxis) -> (output: Tparams)")
      .Attrs({"Tindices: integer", "Taxis: index", "batch_dims: int = 0"})
      .Shapes(GatherV2Shape, {2});
  ops.Define("GatherNd", "(params: Tparams, indices: Tindices) -> (output: Tparams)")
      .Attrs({"Tindices: integer", kPolicy})
      .Shapes(GatherNdShape);
  ops.Define("ScatterNd", "(indices: Tindices, updates: T, shape: Tindices) -> (output: T)")
      .Attrs({"Tindices: integer", kPolicy})
      .Shapes(ScatterNdShape, {2})
      .WithUnknownValues()
      .Widens();
  for (const std::string_view name : {"TensorScatterUpdate", "TensorScatterAdd", "TensorScatterSub",
                                      "TensorScatterMin", "TensorScatterMax"}) {
    OpDef& op = ops.Define(name, "(tensor: T, indices: Tindices, updates: T) -> (output: T)")
                    .Attrs({"Tindices: integer", kPolicy})
                    .Shapes(TensorScatterShape)
                    .UpdatesFirstInput();
    if (name != "TensorScatterUpdate") op.Widens();
  }
}

}  // namespace runnel
