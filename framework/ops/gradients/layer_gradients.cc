#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/gradients/family.h"
#include "framework/ops/gradients/term.h"
#include "framework/ops/shape_pattern.h"

namespace runnel {

namespace {

bool IsChannelsFirst(const AttrValue& format) { return format.text().starts_with("NC"); }

std::string_view BiasShapes(const AttrValue& format) {
  return IsChannelsFirst(format) ? "?c*->c" : "?*c->c";
}

void ComposeBiasAddGrad(Composer& c) {
  const AttrValue& format = c.attr("data_format");
  const Term dy(c, Matched(c, BiasShapes(format), c.node().inputs)), rank = dy.Apply("Rank");
  const Edge axes = IsChannelsFirst(format)
                        ? Concat(0, {Term(c, IntVector(c, {0})), Range(c, 2, rank)})
                        : Range(c, 0, rank - 1);
  c.SetOutputs({dy.Apply("Sum", {axes})});
}

// Padding the positions of the elements tells where each part of the gradient belongs.
void ComposeMirrorPadGrad(Composer& c) {
  const Term dy(c, c.input(0)), paddings(c, Matched(c, "a?,a", {c.input(1), dy.Apply("Shape")}));
  const Term unpadded =
      dy.Apply("Shape").Cast(DataType::kInt64) - paddings.Cast(DataType::kInt64).Sum({1});
  // A negative size must stay negative when it is cast to int32, so that Reshape refuses it.
  const Term shape = unpadded.Apply("Maximum", {unpadded.Number(-2)}).Cast(DataType::kInt32);
  const Term size = shape.Apply("Prod", {IntVector(c, {0})});
  const Term sources = Range(c, 0, size)
                           .Apply("Reshape", {shape})
                           .Apply("MirrorPad", {paddings}, {{"mode", c.attr("mode")}});
  c.SetOutputs({dy.Apply("UnsortedSegmentSum", {sources, size}).Apply("Reshape", {shape})});
}

std::string BatchNormShapes(const AttrValue& format, int inputs) {
  const std::string image = absl::AsciiStrToLower(format.text());
  return absl::StrCat(image, ",", image, ",c,c,c", inputs > 5 ? ",*->" : "->", image, ",c,c,0,0");
}

// The reserved spaces hold the mean and the variance that the forward op used.
void ComposeBatchNormGrad(Composer& c) {
  const AttrValue& format = c.attr("data_format");
  const auto rank = static_cast<int32_t>(format.text().size());
  const int32_t channel_axis = IsChannelsFirst(format) ? 1 : rank - 1;
  std::vector<int32_t> other_axes, spread_shape;
  for (int32_t axis = 0; axis < rank; ++axis) {
    if (axis != channel_axis) other_axes.push_back(axis);
    if (axis >= channel_axis) spread_shape.push_back(axis == channel_axis ? -1 : 1);
  }
  const auto spread = [&](Term x) { return x.Reshape(spread_shape); };
  const auto widened = [&](Edge edge) { return Term(c, edge).Cast(DataType::kFloat32); };

  const Term dy =
      widened(Matched(c, BatchNormShapes(format, c.node().num_inputs()), c.node().inputs));
  const Term scale = widened(c.input(2));
  const Term centered = widened(c.input(1)) - spread(widened(c.input(3)));
  const Term precision = (widened(c.input(4)) + c.attr("epsilon").real()).Apply("Rsqrt");
  const Term scale_gradient = (dy * centered).Sum(other_axes) * precision;
  const Term offset_gradient = dy.Sum(other_axes);
  Term dx = dy;
  if (c.attr("is_training").boolean()) {
    const Term count = widened(dy.Apply("Size")) / widened(scale.Apply("Size"));
    dx = dy - spread(offset_gradient / count) -
         centered * spread(scale_gradient * precision / count);
  }
  const Term unused(c, c.Constant(Tensor::Of<float>({0}, {})));
  std::vector<Edge> outputs;
  for (const Term& output :
       {dx * spread(scale * precision), scale_gradient, offset_gradient, unused, unused})
    outputs.push_back(output.Cast(c.node().output_types[outputs.size()]));
  c.SetOutputs(outputs);
}

void DefineBatchNormGradients(OpRegistry& ops) {
  const auto define = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature)
        .Attrs({"T: floating", "epsilon: float = 0.0001", "data_format: {NHWC, NCHW} = NHWC",
                "is_training: bool = true"})
        .Shapes([](ShapeContext& c) {
          return MatchShapes(c, BatchNormShapes(c.attr("data_format"), c.num_inputs()));
        })
        .WithUnknownRanks()
        .ComposedBy(ComposeBatchNormGrad);
  };
  define("FusedBatchNormGrad",
         "(y_backprop: T, x: T, scale: T, reserve_space_1: T, reserve_space_2: T) -> (x_backprop: "
         "T, scale_backprop: T, offset_backprop: T, reserve_space_3: T, reserve_space_4: T)");
  define("FusedBatchNormGradV2",
         "(y_backprop: T, x: T, scale: float32, reserve_space_1: U, reserve_space_2: U) -> "
         "(x_backprop: T, scale_backprop: U, offset_backprop: U, reserve_space_3: U, "
         "reserve_space_4: U)");
  define("FusedBatchNormGradV3",
         "(y_backprop: T, x: T, scale: float32, reserve_space_1: U, reserve_space_2: U, "
         "reserve_space_3: U) -> (x_backprop: T, scale_backprop: U, offset_backprop: U, "
         "reserve_space_4: U, reserve_space_5: U)")
      .Attrs({"data_format: {NHWC, NCHW, NDHWC, NCDHW} = NHWC"});
}

}  // namespace

void DefineLayerGradients(OpRegistry& ops) {
  ops.Define("BiasAddGrad", "(out_backprop: T) -> (output: T)")
      .Attrs({"T: numeric", "data_format: {NHWC, NCHW} = NHWC"})
      .Shapes([](ShapeContext& c) { return MatchShapes(c, BiasShapes(c.attr("data_format"))); })
      .ComposedBy(ComposeBiasAddGrad);
  ops.Define("MirrorPadGrad", "(input: T, paddings: Tpaddings) -> (output: T)")
      .Attrs({"Tpaddings: index = int32", "mode: {REFLECT, SYMMETRIC}"})
      .ComposedBy(ComposeMirrorPadGrad);
  DefineBatchNormGradients(ops);
}

}  // namespace runnel
