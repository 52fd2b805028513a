#include <limits>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/image/family.h"
#include "framework/ops/image/operands.h"
#include "framework/ops/window.h"

namespace runnel {

namespace {

absl::StatusOr<Window> PlanAtRates(ShapeContext& c, const Shape& sizes) {
  const int rank = sizes.rank();
  RETURN_IF_ERROR(c.RequireRank(0, rank + 2, "input"));
  ASSIGN_OR_RETURN(const Shape strides,
                   SpatialPart(c, "strides", c.attr("strides").integers(), rank));
  Shape rates(Ints(rank, 1));
  if (rank == 2) {
    ASSIGN_OR_RETURN(rates, SpatialPart(c, "rates", c.attr("rates").integers(), rank));
  }
  ASSIGN_OR_RETURN(const Window window, PlanWindow(c, c.input(0), sizes, strides, rates));
  c.SetPlan(window);
  return window;
}

template <int kSpatialRank>
absl::Status PatchesShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(const Shape sizes,
                   SpatialPart(c, "ksizes", c.attr("ksizes").integers(), kSpatialRank));
  ASSIGN_OR_RETURN(const Window window, PlanAtRates(c, sizes));
  c.set_output(0, window.OutputShape(MultiplyDims(sizes.num_elements(), c.input(0).back())));
  return absl::OkStatus();
}

absl::Status DilationShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "input"));
  const int64_t channels = c.input(0).back();
  RETURN_IF_ERROR(RequireShape(c, 1, {kUnknownDim, kUnknownDim, channels}, "filter"));
  ASSIGN_OR_RETURN(const Window window, PlanAtRates(c, c.input(1).Slice(0, 2)));
  c.set_output(0, window.OutputShape(channels));
  return absl::OkStatus();
}

template <int kWithRespectTo>
absl::Status DilationGradientShape(ShapeContext& c) {
  RETURN_IF_ERROR(DilationShape(c));
  RETURN_IF_ERROR(RequireShape(c, 2, c.output(0), "out_backprop"));
  c.set_output(0, c.input(kWithRespectTo));
  return absl::OkStatus();
}

absl::Status ResponseNormalizationShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "input"));
  const int64_t radius = c.attr("depth_radius").integer();
  if (radius < 0 || radius >= std::numeric_limits<int32_t>::max())
    return InvalidArgument("depth_radius %d is outside [0, 2^31 - 1)", radius);
  for (int i = 1; i < c.num_inputs(); ++i)
    RETURN_IF_ERROR(RequireShape(c, i, c.input(0), i == 1 ? "input_image" : "output_image"));
  return SameShapeAsInput(c);
}

constexpr std::string_view kStrides = "strides: list(int)", kRates = "rates: list(int)",
                           kPadding = "padding: {SAME, VALID}";

OpDef& Dilation(OpDef& op) { return op.Attrs({"T: real", kStrides, kRates, kPadding}); }

void ResponseNormalization(OpDef& op) {
  op.Attrs({"depth_radius: int = 5", "bias: float = 1", "alpha: float = 1", "beta: float = 0.5",
            "T: floating = float32"})
      .Shapes(ResponseNormalizationShape)
      .Widens();
}

}  // namespace

void DefineNeighborhoodOps(OpRegistry& ops) {
  ops.Define("ExtractImagePatches", "(images: T) -> (patches: T)")
      .Attrs({"ksizes: list(int)", kStrides, kRates, "T: plain", kPadding})
      .Shapes(PatchesShape<2>);
  ops.Define("ExtractVolumePatches", "(input: T) -> (patches: T)")
      .Attrs({"ksizes: list(int)", kStrides, "T: real", kPadding})
      .Shapes(PatchesShape<3>);

  Dilation(ops.Define("Dilation2D", "(input: T, filter: T) -> (output: T)")).Shapes(DilationShape);
  Dilation(ops.Define("Dilation2DBackpropInput",
                      "(input: T, filter: T, out_backprop: T) -> (in_backprop: T)"))
      .Shapes(DilationGradientShape<0>);
  Dilation(ops.Define("Dilation2DBackpropFilter",
                      "(input: T, filter: T, out_backprop: T) -> (filter_backprop: T)"))
      .Shapes(DilationGradientShape<1>);

  ResponseNormalization(ops.Define("LRN", "(input: T) -> (output: T)"));
  ResponseNormalization(
      ops.Define("LRNGrad", "(input_grads: T, input_image: T, output_image: T) -> (output: T)"));
}

}  // namespace runnel
