#include <algorithm>
#include <limits>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/image/compute_in.h"
#include "framework/ops/image/family.h"
#include "framework/ops/image/operands.h"

namespace runnel {

namespace {

absl::Status FractionalPoolShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "value"));
  const AttrValue& attr = c.attr("pooling_ratio");
  const std::span<const float> ratios = attr.reals();
  if (ratios.size() != 4 || !std::ranges::all_of(ratios, [](float ratio) { return ratio >= 1; }))
    return InvalidArgument("pooling_ratio %s must be 4 numbers of 1 or more", attr.ToString());
  if (ratios[0] != 1 || ratios[3] != 1) {
    return Unimplemented("pooling_ratio %s must be 1 for the batch and the channels",
                         attr.ToString());
  }
  if (!c.attr("deterministic").boolean() &&
      (c.attr("seed").integer() != 0 || c.attr("seed2").integer() != 0))
    return InvalidArgument("seed and seed2 must be 0 unless deterministic is set");
  Shape pooled = c.input(0);
  for (const int axis : {1, 2}) {
    const int64_t size = pooled.dim(axis);
    if (size == kUnknownDim) continue;
    if (size > std::numeric_limits<int32_t>::max())
      return InvalidArgument("a spatial dimension of value %v is over 2^31", c.input(0));
    const auto cells = static_cast<int64_t>(static_cast<float>(size) / ratios[axis]);
    pooled.set_dim(axis, std::min(cells, size));
  }
  if (pooled.num_elements() == 0)
    return InvalidArgument("value %v is smaller than pooling_ratio %s", c.input(0),
                           attr.ToString());
  c.set_output(0, pooled);
  for (const int axis : {1, 2}) c.set_output(axis, {AddDims(pooled.dim(axis), 1)});
  return absl::OkStatus();
}

// The last three inputs are out_backprop and the borders of its rows and columns.
absl::Status GradientShape(ShapeContext& c, const Shape& images) {
  const int first = c.num_inputs() - 3;
  if (images.rank() != 4 || images.num_elements() == 0)
    return InvalidArgument("the input %v must have rank 4, and must not be empty", images);
  RETURN_IF_ERROR(RequireShape(c, first, {images.dim(0), kUnknownDim, kUnknownDim, images.dim(3)},
                               "out_backprop"));
  for (const int axis : {1, 2}) {
    const int64_t borders = c.input(first + axis).num_elements();
    if (borders != kUnknownDim && borders <= c.input(first).dim(axis)) {
      return InvalidArgument("pooling sequence %v is too short for axis %d of out_backprop %v",
                             c.input(first + axis), axis, c.input(first));
    }
  }
  c.set_output(0, images);
  return absl::OkStatus();
}

absl::Status MaxGradientShape(ShapeContext& c) {
  RETURN_IF_ERROR(RequireShape(c, 1, c.input(2), "orig_output"));
  return GradientShape(c, c.input(0));
}

absl::Status AverageGradientShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 1, "orig_input_tensor_shape"));
  ASSIGN_OR_RETURN(const Shape images, c.ShapeValue(0, "orig_input_tensor_shape"));
  return GradientShape(c, images);
}

}  // namespace

void DefineFractionalPoolOps(OpRegistry& ops) {
  constexpr std::string_view kOverlapping = "overlapping: bool = false";
  for (const char* name : {"FractionalMaxPool", "FractionalAvgPool"}) {
    ops.Define(
           name,
           "(value: T) -> (output: T, row_pooling_sequence: int64, col_pooling_sequence: int64)")
        .Attrs({"pooling_ratio: list(float)", "pseudo_random: bool = false", kOverlapping,
                "deterministic: bool = false", "seed: int = 0", "seed2: int = 0", "T: real"})
        .Shapes(FractionalPoolShape);
  }
  ops.Define("FractionalMaxPoolGrad",
             "(orig_input: T, orig_output: T, out_backprop: T, row_pooling_sequence: int64, "
             "col_pooling_sequence: int64) -> (output: T)")
      .Attrs({kOverlapping, "T: real"})
      .Shapes(MaxGradientShape);
  ops.Define("FractionalAvgPoolGrad",
             "(orig_input_tensor_shape: int64, out_backprop: T, row_pooling_sequence: int64, "
             "col_pooling_sequence: int64) -> (output: T)")
      .Attrs({kOverlapping, "T: real"})
      .Shapes(AverageGradientShape, {0})
      .WithUnknownValues()
      .ComposedBy([](Composer& c) { ComputeIn(DataType::kFloat64, c); });
}

}  // namespace runnel
