#include "framework/ops/convolution_ops.h"

#include "framework/errors.h"
#include "framework/shape_context.h"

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

template <int kRank>
absl::Status TransposedConvolutionShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 1, "input_sizes"));
  RETURN_IF_ERROR(c.RequireRank(1, kRank, "filter"));
  RETURN_IF_ERROR(c.RequireRank(2, kRank, "out_backprop"));
  const Shape &filter = c.input(1), gradient = ToChannelsLast(c, c.input(2));
  ASSIGN_OR_RETURN(Shape image, c.ShapeValue(0, "input_sizes"));
  if (kRank == 4 && image.rank() == 2) {
    image = {gradient.dim(0), image.dim(0), image.dim(1), filter.dim(2)};
  } else if (image.rank() == kRank) {
    image = ToChannelsLast(c, image);
  } else {
    return InvalidArgument("input_sizes %v must have %d entries", image, kRank);
  }
  ASSIGN_OR_RETURN(ConvolutionPlan plan, PlanConvolution(c, image, filter, false));
  if (!Compatible(plan.output, gradient)) {
    return InvalidArgument("convolving %v with filter %v gives %v, but out_backprop is %v", image,
                           filter, plan.output, gradient);
  }
  plan.output = image;
  c.set_output(0, FromChannelsLast(c, image));
  c.SetPlan(std::move(plan));
  return absl::OkStatus();
}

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

}  // namespace

void DefineConvolutionOps(OpRegistry& ops) {
  constexpr std::string_view kForward = "(input: T, filter: T) -> (output: T)",
                             kCudnn = "use_cudnn_on_gpu: bool = true";
  Planar(ops.Define("Conv2D", kForward))
      .Attrs({kCudnn})
      .Shapes(ConvolutionShape<4, false>)
      .WithUnknownRanks();
  Planar(ops.Define("DepthwiseConv2dNative", kForward))
      .Shapes(ConvolutionShape<4, true>)
      .WithUnknownRanks();
  Volumetric(ops.Define("Conv3D", kForward)).Shapes(ConvolutionShape<5, false>).WithUnknownRanks();
  Planar(ops.Define("Conv2DBackpropInput",
                    "(input_sizes: int32, filter: T, out_backprop: T) -> (output: T)"))
      .Attrs({kCudnn})
      .Shapes(TransposedConvolutionShape<4>, {0})
      .WithUnknownValues();
  Volumetric(ops.Define("Conv3DBackpropInputV2",
                        "(input_sizes: Tshape, filter: T, out_backprop: T) -> (output: T)"))
      .Attrs({"Tshape: index = int32"})
      .Shapes(TransposedConvolutionShape<5>, {0})
      .WithUnknownValues();
}

}  // namespace runnel
