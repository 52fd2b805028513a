#include <algorithm>
#include <limits>
#include <string>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/broadcast_plan.h"
#include "framework/ops/quantized/family.h"
#include "framework/ops/quantized/integer_convolution.h"

namespace runnel {
namespace {

// This value stands in for an axis when the whole tensor has one scale.
constexpr int64_t kPerTensor = -1;

int64_t AxisOf(const ShapeContext& c, std::string_view role) {
  return c.attr(absl::StrCat(role, "quantization_axis")).integer();
}

// Checks input `scales` and the zero points after it against the tensor that they are for. `role`
// is how the names of that tensor's attributes begin.
absl::Status CheckScales(const ShapeContext& c, int scales, std::string_view role,
                         const Shape& tensor, int64_t axis) {
  if (axis < kPerTensor || axis >= tensor.rank())
    return InvalidArgument("%squantization_axis %d must be -1 or an axis of %v", role, axis,
                           tensor);
  const Shape wanted = axis == kPerTensor ? Shape() : Shape{tensor.dim(static_cast<int>(axis))};
  if (Compatible(c.input(scales), wanted) && Compatible(c.input(scales + 1), wanted))
    return absl::OkStatus();
  return InvalidArgument("%sscales %v and %szero_points %v must have shape %v", role,
                         c.input(scales), role, c.input(scales + 1), wanted);
}

absl::Status CheckScales(const ShapeContext& c, int scales, std::string_view role,
                         const Shape& tensor) {
  return CheckScales(c, scales, role, tensor, AxisOf(c, role));
}

absl::Status ConversionShape(ShapeContext& c) {
  RETURN_IF_ERROR(CheckScales(c, 1, "", c.input(0)));
  return SameShapeAsInput(c);
}

absl::Status RequantizeShape(ShapeContext& c) {
  RETURN_IF_ERROR(CheckScales(c, 1, "input_", c.input(0)));
  RETURN_IF_ERROR(CheckScales(c, 3, "output_", c.input(0)));
  const int64_t from = AxisOf(c, "input_"), to = AxisOf(c, "output_");
  if (from != kPerTensor && to != kPerTensor && from != to)
    return InvalidArgument("the quantization axis cannot change from %d to %d", from, to);
  return SameShapeAsInput(c);
}

absl::Status ClipShape(ShapeContext& c) {
  RETURN_IF_ERROR(CheckScales(c, 3, "", c.input(0)));
  if (!Compatible(c.input(1), c.input(3)) || !Compatible(c.input(2), c.input(3))) {
    return InvalidArgument("min %v and max %v must have the shape of scales %v", c.input(1),
                           c.input(2), c.input(3));
  }
  return SameShapeAsInput(c);
}

absl::Status AddShape(ShapeContext& c) {
  const std::optional<Shape> sum = Broadcast(c.input(0), c.input(1));
  if (!sum.has_value())
    return InvalidArgument("shapes %v and %v are incompatible", c.input(0), c.input(1));
  RETURN_IF_ERROR(CheckScales(c, 6, "output_", *sum));
  const int64_t axis = AxisOf(c, "output_");
  for (int i = 0; i < 2; ++i) {
    const char* role = i == 0 ? "lhs_" : "rhs_";
    const Shape& operand = c.input(i);
    RETURN_IF_ERROR(CheckScales(c, 2 + 2 * i, role, operand));
    if (axis == kPerTensor) continue;
    const int64_t own = axis - (sum->rank() - operand.rank());
    if (own < 0 || !Compatible(operand.dim(static_cast<int>(own)), c.input(6).num_elements()) ||
        (AxisOf(c, role) != kPerTensor && AxisOf(c, role) != own))
      return InvalidArgument("operand %v must share quantization axis %d of %v", operand, axis,
                             *sum);
  }
  c.set_output(0, *sum);
  if (c.is_concrete()) c.SetPlan(BroadcastPlan::Make(*sum, {{c.input(0), c.input(1)}}));
  return absl::OkStatus();
}

// A hybrid op has only the scales of its weights. Those and the output's may be by filter.
absl::Status CheckContractionScales(const ShapeContext& c, const Shape& output) {
  const bool is_hybrid = c.num_inputs() == 4;
  const auto last_axis = [&](std::string_view role) {
    return AxisOf(c, role) == kPerTensor ? kPerTensor : output.rank() - 1;
  };
  RETURN_IF_ERROR(CheckScales(c, is_hybrid ? 2 : 4, "rhs_", c.input(1), last_axis("rhs_")));
  if (is_hybrid) return absl::OkStatus();
  if (AxisOf(c, "lhs_") != kPerTensor) return InvalidArgument("lhs_quantization_axis must be -1");
  if (AxisOf(c, "rhs_") == kPerTensor && AxisOf(c, "output_") != kPerTensor)
    return InvalidArgument("the output can have a scale for each channel only if rhs has");
  RETURN_IF_ERROR(CheckScales(c, 2, "lhs_", c.input(0)));
  return CheckScales(c, 6, "output_", output, last_axis("output_"));
}

absl::Status DotShape(ShapeContext& c) {
  const Shape &lhs = c.input(0), &rhs = c.input(1);
  if (lhs.rank() != 2 || rhs.rank() != 2 || !Compatible(lhs.dim(1), rhs.dim(0)))
    return InvalidArgument("lhs %v and rhs %v must be matrices of one inner size", lhs, rhs);
  for (const char* role : {"rhs_", c.num_inputs() == 4 ? "rhs_" : "output_"}) {
    if (AxisOf(c, role) != kPerTensor && AxisOf(c, role) != 1)
      return InvalidArgument("%squantization_axis must be -1 or 1", role);
  }
  c.set_output(0, {lhs.dim(0), rhs.dim(1)});
  c.SetPlan(IntegerConvolution{lhs.dim(0), lhs.dim(1), rhs.dim(1)});
  return CheckContractionScales(c, c.output(0));
}

// Returns a list with `count` entries from `least` on, which are all `least` if it is empty.
absl::StatusOr<Ints> SpatialAttr(const ShapeContext& c, std::string_view name, int count,
                                 int64_t least) {
  const std::span<const int64_t> given = c.attr(name).integers();
  if (given.empty()) return Ints(count, least);
  if (std::ssize(given) == count && std::ranges::min(given) >= least &&
      std::ranges::max(given) <= std::numeric_limits<int32_t>::max())
    return Ints(given.begin(), given.end());
  return InvalidArgument("%s %s must be %d numbers of at least %d", name, FormatInts(given), count,
                         least);
}

absl::StatusOr<std::vector<IntegerConvolution::Axis>> PlanAxes(const ShapeContext& c) {
  const int count = c.input(0).rank() - 2;
  ASSIGN_OR_RETURN(const Ints strides, SpatialAttr(c, "window_strides", count, 1));
  ASSIGN_OR_RETURN(const Ints holes, SpatialAttr(c, "lhs_dilation", count, 1));
  ASSIGN_OR_RETURN(const Ints dilations, SpatialAttr(c, "rhs_dilation", count, 1));
  ASSIGN_OR_RETURN(const Ints pads, SpatialAttr(c, "explicit_padding", 2 * count, 0));
  const std::string& padding = c.attr("padding").text();
  if (c.attr("explicit_padding").integers().empty() ? padding != "SAME" && padding != "VALID"
                                                    : padding != "EXPLICIT")
    return InvalidArgument("padding must be SAME, VALID, or EXPLICIT with an explicit_padding");

  std::vector<IntegerConvolution::Axis> axes;
  for (int i = 0; i < count; ++i) {
    IntegerConvolution::Axis& axis = axes.emplace_back();
    axis = {{c.input(0).dim(i + 1), kUnknownDim, c.input(1).dim(i), strides[i], dilations[i],
             pads[size_t{2} * i]},
            holes[i]};
    if (axis.input == kUnknownDim || axis.size == kUnknownDim) continue;
    if (std::max(axis.input, axis.size) > std::numeric_limits<int32_t>::max())
      return InvalidArgument("a spatial axis of %v or %v is over 2^31", c.input(0), c.input(1));
    const int64_t span = std::max<int64_t>((axis.input - 1) * holes[i] + 1, 0),
                  extent = std::max<int64_t>(axis.extent(), 0);
    if (padding == "SAME") {
      axis.output = CeilDiv(span, axis.stride);
      axis.pad_before = std::max<int64_t>((axis.output - 1) * axis.stride + extent - span, 0) / 2;
    } else {
      axis.output = (span + axis.pad_before + pads[2 * i + 1] - extent + axis.stride) / axis.stride;
      if (axis.output < 0)
        return InvalidArgument("rhs %v is larger than lhs %v", c.input(1), c.input(0));
    }
  }
  return axes;
}

absl::Status ConvolutionShape(ShapeContext& c) {
  const Shape &lhs = c.input(0), &rhs = c.input(1);
  if (lhs.rank() < 3 || rhs.rank() != lhs.rank())
    return InvalidArgument("lhs %v and rhs %v must have one rank, of at least 3", lhs, rhs);
  IntegerConvolution plan = {lhs.dim(0), lhs.back(), rhs.back()};
  plan.feature_groups = c.attr("feature_group_count").integer();
  plan.batch_groups = c.attr("batch_group_count").integer();
  const auto divides = [](int64_t groups, int64_t size) {
    return groups > 0 && (size == kUnknownDim || size % groups == 0);
  };
  if (!divides(plan.feature_groups, plan.filters) || !divides(plan.batch_groups, plan.filters) ||
      !divides(plan.batch_groups, plan.batch) ||
      !Compatible(plan.channels, MultiplyDims(rhs.dim(rhs.rank() - 2), plan.feature_groups))) {
    return InvalidArgument(
        "with channels last, lhs %v and rhs %v do not make %d feature groups and %d batch groups",
        lhs, rhs, plan.feature_groups, plan.batch_groups);
  }
  ASSIGN_OR_RETURN(plan.axes, PlanAxes(c));
  Shape output = {plan.batch == kUnknownDim ? kUnknownDim : plan.batch / plan.batch_groups};
  for (const WindowAxis& axis : plan.axes) output.Append(axis.output);
  output.Append(plan.filters);
  c.set_output(0, output);
  c.SetPlan(std::move(plan));
  return CheckContractionScales(c, output);
}

// Each of `roles` has scales and zero points after the op's other inputs, and three attributes.
OpDef& Define(OpRegistry& ops, std::string_view name, std::string inputs, std::string_view output,
              std::initializer_list<std::string_view> roles) {
  for (const std::string_view role : roles)
    absl::StrAppend(&inputs, ", ", role, "scales: float32, ", role, "zero_points: int32");
  OpDef& op = ops.Define(name, absl::StrCat("(", inputs, ") -> (output: ", output, ")"));
  for (const std::string_view role : roles) {
    op.Attrs({absl::StrCat(role, "quantization_axis: int = -1"),
              absl::StrCat(role, "quantization_min_val: int"),
              absl::StrCat(role, "quantization_max_val: int")});
  }
  return op;
}

// The dimension numbers are a serialized Protobuf message, so only the legalizer can read them.
void AddConvolutionForms(OpRegistry& ops, OpDef& op) {
  op.Attrs({"window_strides: list(int) = []", "padding: string", "explicit_padding: list(int) = []",
            "lhs_dilation: list(int) = []", "rhs_dilation: list(int) = []",
            "batch_group_count: int = 1", "feature_group_count: int = 1",
            "dimension_numbers: string = ''"});
  const std::string name = absl::StrCat(kChannelsLastPrefix, op.name);
  (ops.Define(name, "() -> ()") = op).Shapes(ConvolutionShape).name = name;
}

}  // namespace

void DefineUniformOps(OpRegistry& ops) {
  constexpr std::string_view kIn = "Tin: quantized", kOut = "Tout: quantized";
  Define(ops, "UniformQuantize", "input: Tin", "Tout", {""})
      .Attrs({"Tin: floating", kOut})
      .Shapes(ConversionShape);
  Define(ops, "UniformDequantize", "input: Tin", "Tout", {""})
      .Attrs({kIn, "Tout: floating"})
      .Shapes(ConversionShape);
  Define(ops, "UniformRequantize", "input: Tin", "Tout", {"input_", "output_"})
      .Attrs({kIn, kOut})
      .Shapes(RequantizeShape);
  Define(ops, "UniformQuantizedClipByValue", "operand: T, min: T, max: T", "T", {""})
      .Attrs({"T: quantized"})
      .Shapes(ClipShape);
  Define(ops, "UniformQuantizedAdd", "lhs: T, rhs: T", "T", {"lhs_", "rhs_", "output_"})
      .Attrs({"T: quantized"})
      .Shapes(AddShape);

  const auto full = [&](std::string_view name) -> OpDef& {
    return Define(ops, name, "lhs: Tin, rhs: Tin", "Tout", {"lhs_", "rhs_", "output_"})
        .Attrs({kIn, kOut});
  };
  const auto hybrid = [&](std::string_view name) -> OpDef& {
    return Define(ops, name, "lhs: Tlhs, rhs: Trhs", "Tout", {"rhs_"})
        .Attrs({"Tlhs: floating", "Trhs: quantized", "Tout: floating"});
  };
  full("UniformQuantizedDot").Shapes(DotShape);
  hybrid("UniformQuantizedDotHybrid").Shapes(DotShape);
  AddConvolutionForms(ops, full("UniformQuantizedConvolution"));
  AddConvolutionForms(ops, hybrid("UniformQuantizedConvolutionHybrid"));
}

}  // namespace runnel
