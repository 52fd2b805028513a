#include <string>
#include <vector>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/image/compute_in.h"
#include "framework/ops/image/family.h"
#include "framework/ops/image/operands.h"
#include "framework/ops/window.h"

namespace runnel {

namespace {

using Axes = std::span<const int64_t>;

// Each of these plans the pooling of `images`, and returns the pooled shape.
using Planner = absl::StatusOr<Shape> (*)(ShapeContext& c, const Shape& images);

absl::StatusOr<Shape> PlanPool(ShapeContext& c, const Shape& images, Axes ksize, Axes strides) {
  const auto rank = c.attr("data_format").text().size() == 5 ? 3 : 2;
  if (images.rank() != rank + 2)
    return InvalidArgument("input must have rank %d, but has shape %v", rank + 2, images);
  const Shape input = ToChannelsLast(c, images);
  ASSIGN_OR_RETURN(const Shape sizes, SpatialPart(c, "ksize", ksize, rank));
  ASSIGN_OR_RETURN(const Shape steps, SpatialPart(c, "strides", strides, rank));
  ASSIGN_OR_RETURN(const Window window, PlanWindow(c, input, sizes, steps, Shape(Ints(rank, 1))));
  const Axes pads = c.attr("explicit_paddings").integers();
  for (size_t i = 0; i < pads.size(); ++i) {
    if (pads[i] >= ksize[i / 2])
      return InvalidArgument("explicit_paddings %s must be smaller than the window %v",
                             FormatInts(pads), sizes);
  }
  c.SetPlan(window);
  return FromChannelsLast(c, window.OutputShape(input.back()));
}

absl::StatusOr<Shape> ByAttributes(ShapeContext& c, const Shape& images) {
  return PlanPool(c, images, c.attr("ksize").integers(), c.attr("strides").integers());
}

absl::StatusOr<Shape> ByInputs(ShapeContext& c, const Shape& images) {
  ASSIGN_OR_RETURN(const Ints ksize, c.IntVector(c.num_inputs() - 2, "ksize"));
  ASSIGN_OR_RETURN(const Ints strides, c.IntVector(c.num_inputs() - 1, "strides"));
  return PlanPool(c, images, ksize, strides);
}

bool PoolsChannels(const AttrValue& data_format, Axes ksize) {
  return data_format.text() == "NHWC" && ksize.size() == 4 && ksize[3] > 1;
}

absl::StatusOr<Shape> ByInputsOverAnyAxis(ShapeContext& c, const Shape& images) {
  const Ints ksize = c.value(1).ToInts(), strides = c.value(2).ToInts();
  if (!PoolsChannels(c.attr("data_format"), ksize) || strides.size() != 4 || images.rank() != 4)
    return ByInputs(c, images);
  const int64_t size = ksize[3], channels = images.back();
  if (ksize != Ints{1, 1, 1, size} || strides[0] != 1 || strides[3] != size ||
      (channels != kUnknownDim && channels % size != 0)) {
    return Unimplemented(
        "ksize %s pools channels, so it must pool nothing else, equal strides %s, and divide "
        "those of input %v",
        FormatInts(ksize), FormatInts(strides), images);
  }
  Window window = {.batch = images.Elements(0, 3), .axes = {}};
  window.axes[2] = {.input = channels, .output = channels / size, .size = size, .stride = size};
  c.SetPlan(window);
  return images.WithDim(3, channels == kUnknownDim ? kUnknownDim : channels / size);
}

// Which of the two shapes an argument has.
enum class Like : uint8_t { kImages, kPooled };
using enum Like;

// The first input is the images, and `others` are those that follow.
ShapeFunction PoolShape(Planner plan, const std::vector<Like>& others, Like result) {
  return [=](ShapeContext& c) -> absl::Status {
    ASSIGN_OR_RETURN(const Shape pooled, plan(c, c.input(0)));
    const auto shape = [&](Like like) { return like == kImages ? c.input(0) : pooled; };
    for (int i = 0; i < std::ssize(others); ++i)
      RETURN_IF_ERROR(RequireShape(c, i + 1, shape(others[i]), absl::StrFormat("input %d", i + 1)));
    for (int i = 0; i < c.num_outputs(); ++i) c.set_output(i, shape(result));
    return absl::OkStatus();
  };
}

absl::Status AveragePoolGradientShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 1, "orig_input_shape"));
  ASSIGN_OR_RETURN(const Shape images, c.ShapeValue(0, "orig_input_shape"));
  ASSIGN_OR_RETURN(const Shape pooled, ByAttributes(c, images));
  c.set_output(0, images);
  return RequireShape(c, 1, pooled, "grad");
}

// The back ends' own MaxPool is spatial, so pooling of channels is left to MaxPoolV2.
void ComposeMaxPool(Composer& c) {
  if (!PoolsChannels(c.attr("data_format"), c.attr("ksize").integers()) ||
      c.attr("padding").text() == "EXPLICIT")
    return ComposeChannelsLast(c);
  const auto constant = [&](std::string_view name) {
    const Axes values = c.attr(name).integers();
    const Tensor list = Tensor::Borrow(DataType::kInt64, {std::ssize(values)}, values.data());
    return c.Add("Cast", {c.Constant(list.Copy().value())}, {{"DstT", DataType::kInt32}});
  };
  c.SetOutputs({c.Add("MaxPoolV2", {c.input(0), constant("ksize"), constant("strides")},
                      {{"padding", c.attr("padding")}})});
}

// With a constant window, MaxPoolV2 becomes MaxPool, which every back end has.
void ComposeMaxPoolV2(Composer& c) {
  AttrMap attrs = c.node().attrs;
  for (const int input : {1, 2}) {
    const Tensor* list = ConstantValue(c.input(input));
    if (list == nullptr || list->shape() != Shape{4}) return ComposeChannelsLast(c);
    const Ints values = list->ToInts();
    attrs.Set(input == 1 ? "ksize" : "strides", std::vector(values.begin(), values.end()));
  }
  if (!PoolsChannels(attrs["data_format"], attrs["ksize"].integers()))
    c.SetOutputs({c.Add("MaxPool", {c.input(0)}, attrs)});
}

void ComposeMaxPool3DGrad(Composer& c) {
  c.attr("data_format").text() == "NDHWC" ? ComputeInFloat32(c) : ComposeChannelsLast(c);
}

constexpr std::string_view kSizes = "ksize: list(int)", kStrides = "strides: list(int)",
                           kPadding = "padding: {SAME, VALID}",
                           kPlanar = "data_format: {NHWC, NCHW} = NHWC";

OpDef& Planar(OpDef& op) {
  return op.Attrs({kSizes, kStrides, kPadding, kPlanar}).Widens().ComposedBy(ComposeChannelsLast);
}

OpDef& PlanarV2(OpDef& op) {
  return op.Attrs({kPadding, kPlanar}).Widens().ComposedBy(ComposeChannelsLast);
}

OpDef& Solid(OpDef& op) {
  return Planar(op).Attrs({"T: floating", "data_format: {NDHWC, NCDHW} = NDHWC"});
}

OpDef& ExplicitlyPadded(OpDef& op) {
  return Planar(op).Attrs({"T: real = float32", "padding: {SAME, VALID, EXPLICIT}",
                           "explicit_paddings: list(int) = []"});
}

OpDef& WithArgmax(OpDef& op) {
  return op
      .Attrs({kSizes, kStrides, kPadding, "include_batch_in_index: bool = false", "Targmax: index",
              "T: real"})
      .Widens();
}

}  // namespace

void DefinePoolOps(OpRegistry& ops) {
  const ShapeFunction forward = PoolShape(ByAttributes, {}, kPooled),
                      gradient = PoolShape(ByAttributes, {kPooled, kPooled}, kImages),
                      second_gradient = PoolShape(ByAttributes, {kPooled, kImages}, kPooled);

  constexpr std::string_view kPool = "(input: T) -> (output: T)";
  ExplicitlyPadded(ops.Define("MaxPool", kPool)).Shapes(forward).ComposedBy(ComposeMaxPool);
  Planar(ops.Define("AvgPool", "(value: T) -> (output: T)")).Attrs({"T: floating"}).Shapes(forward);
  for (const char* name : {"MaxPool3D", "AvgPool3D"})
    Solid(ops.Define(name, kPool)).Shapes(forward);

  constexpr std::string_view kAverage = "(orig_input_shape: int32, grad: T) -> (output: T)";
  Planar(ops.Define("AvgPoolGrad", kAverage))
      .Attrs({"T: floating"})
      .Shapes(AveragePoolGradientShape, {0})
      .WithUnknownValues();
  Solid(ops.Define("AvgPool3DGrad", kAverage))
      .Shapes(AveragePoolGradientShape, {0})
      .WithUnknownValues();

  constexpr std::string_view kMax = "(orig_input: T, orig_output: T, grad: T) -> (output: T)";
  ExplicitlyPadded(ops.Define("MaxPoolGrad", kMax)).Shapes(gradient);
  Planar(ops.Define("MaxPoolGradGrad", kMax)).Attrs({"T: real"}).Shapes(second_gradient);
  Solid(ops.Define("MaxPool3DGradGrad", kMax)).Attrs({"T: real"}).Shapes(second_gradient);
  Solid(ops.Define("MaxPool3DGrad",
                   "(orig_input: TInput, orig_output: TInput, grad: T) -> (output: T)"))
      .Attrs({"T: floating = float32", "TInput: floating = float32"})
      .Shapes(gradient)
      .ComposedBy(ComposeMaxPool3DGrad);

  PlanarV2(ops.Define("MaxPoolV2", "(input: T, ksize: int32, strides: int32) -> (output: T)"))
      .Attrs({"T: real = float32"})
      .Shapes(PoolShape(ByInputsOverAnyAxis, {}, kPooled), {1, 2})
      .ComposedBy(ComposeMaxPoolV2);
  constexpr std::string_view kMaxV2 =
      "(orig_input: T, orig_output: T, grad: T, ksize: int32, strides: int32) -> (output: T)";
  PlanarV2(ops.Define("MaxPoolGradV2", kMaxV2))
      .Attrs({"T: real = float32"})
      .Shapes(PoolShape(ByInputs, {kPooled, kPooled}, kImages), {3, 4});
  PlanarV2(ops.Define("MaxPoolGradGradV2", kMaxV2))
      .Attrs({"T: real"})
      .Shapes(PoolShape(ByInputs, {kPooled, kImages}, kPooled), {3, 4});

  WithArgmax(ops.Define("MaxPoolWithArgmax", "(input: T) -> (output: T, argmax: Targmax)"))
      .Attrs({"Targmax: index = int64"})
      .Shapes(forward);
  constexpr std::string_view kArgmax = "(input: T, grad: T, argmax: Targmax) -> (output: T)";
  WithArgmax(ops.Define("MaxPoolGradWithArgmax", kArgmax)).Shapes(gradient);
  WithArgmax(ops.Define("MaxPoolGradGradWithArgmax", kArgmax))
      .Shapes(PoolShape(ByAttributes, {kImages, kPooled}, kPooled));
}

}  // namespace runnel
