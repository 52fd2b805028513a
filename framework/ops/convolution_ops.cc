#include "framework/ops/convolution_ops.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {
namespace {

// `input` has its channels last.
absl::StatusOr<ConvolutionPlan> PlanConvolution(const ShapeContext& c, const Shape& input,
                                                const Shape& filter, bool depthwise) {
  const int spatial_rank = filter.rank() - 2;
  const int64_t filter_inputs = filter.dim(spatial_rank);
  ConvolutionPlan plan;
  ASSIGN_OR_RETURN(plan.window, PlanWindow(c, input, filter.Slice(0, spatial_rank)));
  plan.in_channels = input.back();
  plan.out_channels = depthwise ? MultiplyDims(filter_inputs, filter.back()) : filter.back();
  plan.output = plan.window.OutputShape(plan.out_channels);
  if (!c.is_concrete()) return plan;
  if (depthwise) {
    if (filter_inputs != plan.in_channels)
      return InvalidArgument("filter %v must match the channels of input %v", filter, input);
    plan.groups = std::max<int64_t>(plan.in_channels, 1);
    return plan;
  }
  if (filter.num_elements() == 0) return InvalidArgument("filter %v must not be empty", filter);
  plan.groups = plan.in_channels / filter_inputs;
  if (plan.groups == 0 || plan.in_channels % filter_inputs != 0 ||
      plan.out_channels % plan.groups != 0) {
    return InvalidArgument(
        "filter %v must match the channels of input %v, or divide them into groups", filter, input);
  }
  return plan;
}

template <int kRank, bool kDepthwise>
absl::Status ConvolutionShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, kRank, "input"));
  RETURN_IF_ERROR(c.RequireRank(1, kRank, "filter"));
  const auto ranked = [&](int i) {
    return c.input(i).has_rank() ? c.input(i) : Shape::OfRank(kRank);
  };
  ASSIGN_OR_RETURN(ConvolutionPlan plan,
                   PlanConvolution(c, ToChannelsLast(c, ranked(0)), ranked(1), kDepthwise));
  c.set_output(0, FromChannelsLast(c, plan.output));
  c.SetPlan(std::move(plan));
  return absl::OkStatus();
}

// Input 2 is the gradient of the convolution's result.
absl::StatusOr<ConvolutionPlan> PlanGradient(const ShapeContext& c, const Shape& image,
                                             const Shape& filter, bool depthwise) {
  ASSIGN_OR_RETURN(ConvolutionPlan plan, PlanConvolution(c, image, filter, depthwise));
  const Shape gradient = ToChannelsLast(c, c.input(2));
  if (Compatible(plan.output, gradient)) return plan;
  return InvalidArgument("convolving %v with filter %v gives %v, but out_backprop is %v", image,
                         filter, plan.output, gradient);
}

template <int kRank, bool kDepthwise>
absl::Status InputGradientShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 1, "input_sizes"));
  RETURN_IF_ERROR(c.RequireRank(1, kRank, "filter"));
  RETURN_IF_ERROR(c.RequireRank(2, kRank, "out_backprop"));
  const Shape &filter = c.input(1), gradient = ToChannelsLast(c, c.input(2));
  ASSIGN_OR_RETURN(Shape image, c.ShapeValue(0, "input_sizes"));
  if (kRank == 4 && !kDepthwise && image.rank() == 2) {
    image = {gradient.dim(0), image.dim(0), image.dim(1), filter.dim(2)};
  } else if (image.rank() == kRank) {
    image = ToChannelsLast(c, image);
  } else {
    return InvalidArgument("input_sizes %v must have %d entries", image, kRank);
  }
  ASSIGN_OR_RETURN(ConvolutionPlan plan, PlanGradient(c, image, filter, kDepthwise));
  plan.output = image;
  c.set_output(0, FromChannelsLast(c, image));
  c.SetPlan(std::move(plan));
  return absl::OkStatus();
}

template <int kRank, bool kDepthwise>
absl::Status FilterGradientShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, kRank, "input"));
  RETURN_IF_ERROR(c.RequireRank(1, 1, "filter_sizes"));
  RETURN_IF_ERROR(c.RequireRank(2, kRank, "out_backprop"));
  ASSIGN_OR_RETURN(const Shape filter, c.ShapeValue(1, "filter_sizes"));
  if (filter.rank() != kRank)
    return InvalidArgument("filter_sizes %v must have %d entries", filter, kRank);
  c.set_output(0, filter);
  if (filter.num_elements() == 0) return absl::OkStatus();
  ASSIGN_OR_RETURN(ConvolutionPlan plan,
                   PlanGradient(c, ToChannelsLast(c, c.input(0)), filter, kDepthwise));
  plan.output = filter;
  c.SetPlan(std::move(plan));
  return absl::OkStatus();
}

// Some gradient ops come in pairs whose names differ by "V2": one takes a tensor as input `kInput`,
// and the other takes that tensor's shape. This composition turns the first into the second.
template <int kInput>
void ComposeWithSizes(Composer& c) {
  const std::string& op = c.node().op;
  std::vector<Edge> inputs = c.node().inputs;
  inputs[kInput] = c.Add("Shape", {inputs[kInput]});
  c.SetOutputs({c.Add(op.ends_with("V2") ? op.substr(0, op.size() - 2) : op + "V2", inputs,
                      c.node().attrs)});
}

// The inputs end with the paddings and the filter, and a size before those asks for a resize.
void ComposePaddedConvolution(Composer& c) {
  const int filter = c.node().num_inputs() - 1;
  Edge image = c.input(0);
  if (filter == 3) {
    image = CastTo(c, image.dtype(),
                   c.Add("ResizeBilinear", {image, c.input(1)},
                         {{"align_corners", c.attr("resize_align_corners")}}));
  }
  image = c.Add("MirrorPad", {image, c.input(filter - 1)}, {{"mode", c.attr("mode")}});
  c.SetOutputs({c.Add("Conv2D", {image, c.input(filter)},
                      {{"strides", c.attr("strides")}, {"padding", c.attr("padding")}})});
}

// TensorFlow's optimize_for_inference leaves these fused ops in frozen graphs.
void DefinePaddedConvolutions(OpRegistry& ops) {
  const auto define = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature)
        .Attrs({"T: floating", "mode: {REFLECT, SYMMETRIC}", "strides: list(int)",
                "padding: {SAME, VALID}"})
        .ComposedBy(ComposePaddedConvolution);
  };
  define("FusedPadConv2D", "(input: T, paddings: int32, filter: T) -> (output: T)");
  define("FusedResizeAndPadConv2D",
         "(input: T, size: int32, paddings: int32, filter: T) -> (output: T)")
      .Attrs({"resize_align_corners: bool = false"});
}

constexpr std::string_view kCudnn = "use_cudnn_on_gpu: bool = true";

OpDef& Planar(OpDef& op) {
  return op
      .Attrs({"T: real", "strides: list(int)", "padding: {SAME, VALID, EXPLICIT}",
              "explicit_paddings: list(int) = []", "data_format: {NHWC, NCHW} = NHWC",
              "dilations: list(int) = [1, 1, 1, 1]"})
      .Widens()
      .ComposedBy(ComposeChannelsLast);
}

OpDef& Volumetric(OpDef& op) {
  return op
      .Attrs({"T: floating", "strides: list(int)", "padding: {SAME, VALID}",
              "data_format: {NDHWC, NCDHW} = NDHWC", "dilations: list(int) = [1, 1, 1, 1, 1]"})
      .Widens()
      .ComposedBy(ComposeChannelsLast);
}

void DefineGradients(OpRegistry& ops) {
  constexpr std::string_view kOfInput =
                                 "(input_sizes: int32, filter: T, out_backprop: T) -> (output: T)",
                             kOfFilter =
                                 "(input: T, filter_sizes: int32, out_backprop: T) -> (output: T)",
                             kOfTensors = "(input: T, filter: T, out_backprop: T) -> (output: T)";
  Planar(ops.Define("Conv2DBackpropInput", kOfInput))
      .Attrs({kCudnn})
      .Shapes(InputGradientShape<4, false>, {0})
      .WithUnknownValues();
  Planar(ops.Define("DepthwiseConv2dNativeBackpropInput", kOfInput))
      .Shapes(InputGradientShape<4, true>, {0})
      .WithUnknownValues();
  Volumetric(ops.Define("Conv3DBackpropInputV2",
                        "(input_sizes: Tshape, filter: T, out_backprop: T) -> (output: T)"))
      .Attrs({"Tshape: index = int32"})
      .Shapes(InputGradientShape<5, false>, {0})
      .WithUnknownValues();
  Planar(ops.Define("Conv2DBackpropFilter", kOfFilter))
      .Attrs({kCudnn})
      .Shapes(FilterGradientShape<4, false>, {1});
  Planar(ops.Define("DepthwiseConv2dNativeBackpropFilter", kOfFilter))
      .Shapes(FilterGradientShape<4, true>, {1});
  Volumetric(ops.Define("Conv3DBackpropFilterV2", kOfFilter))
      .Shapes(FilterGradientShape<5, false>, {1});

  for (const auto& [name, composition] :
       {std::pair("Input", &ComposeWithSizes<0>), std::pair("Filter", &ComposeWithSizes<1>)}) {
    Planar(ops.Define(absl::StrCat("Conv2DBackprop", name, "V2"), kOfTensors))
        .Attrs({kCudnn})
        .ComposedBy(composition);
    ops.Define(absl::StrCat("Conv3DBackprop", name), kOfTensors)
        .Attrs({"T: floating", "strides: list(int)", "padding: {SAME, VALID}",
                "dilations: list(int) = [1, 1, 1, 1, 1]"})
        .ComposedBy(composition);
  }
}

}  // namespace

void DefineConvolutionOps(OpRegistry& ops) {
  constexpr std::string_view kForward = "(input: T, filter: T) -> (output: T)";
  Planar(ops.Define("Conv2D", kForward))
      .Attrs({kCudnn})
      .Shapes(ConvolutionShape<4, false>)
      .WithUnknownRanks();
  Planar(ops.Define("DepthwiseConv2dNative", kForward))
      .Shapes(ConvolutionShape<4, true>)
      .WithUnknownRanks();
  Volumetric(ops.Define("Conv3D", kForward)).Shapes(ConvolutionShape<5, false>).WithUnknownRanks();
  DefinePaddedConvolutions(ops);
  DefineGradients(ops);
}

}  // namespace runnel
