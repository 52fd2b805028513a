#include <string>
#include <string_view>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/axis_plan.h"
#include "framework/ops/math/family.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {

namespace {

// This value stands in for an axis when the whole tensor has one range.
constexpr int kOneRange = -1;

absl::Status PlanRanges(ShapeContext& c, int axis, bool reads_bounds) {
  const Shape& input = c.input(0);
  const Shape bounds = axis == kOneRange ? Shape() : Shape{input.dim(axis)};
  if (reads_bounds && (!Compatible(c.input(1), bounds) || !Compatible(c.input(2), bounds))) {
    return InvalidArgument("the bounds of %v must have shape %v, not %v and %v", input, bounds,
                           c.input(1), c.input(2));
  }
  c.SetPlan(axis == kOneRange ? AxisPlan{1, 1, input.num_elements()} : AxisPlan::Of(input, axis));
  return SameShapeAsInput(c);
}

absl::Status FakeQuantShape(ShapeContext& c, int axis) {
  const int64_t bits = c.attr("num_bits").integer();
  if (bits < 2 || bits > 16) return InvalidArgument("num_bits is %d, outside [2, 16]", bits);
  return PlanRanges(c, axis, c.num_inputs() > 1);
}

absl::Status FakeQuantArgsShape(ShapeContext& c) {
  const float low = c.attr("min").real(), high = c.attr("max").real();
  if (!(low < high)) return InvalidArgument("min %v must be less than max %v", low, high);
  return FakeQuantShape(c, kOneRange);
}

absl::Status FakeQuantPerChannelShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireMinRank(0, 1, "inputs"));
  return FakeQuantShape(c, c.input(0).rank() - 1);
}

absl::Status QuantizeAndDequantizeShape(ShapeContext& c) {
  const int64_t axis = c.attr("axis").integer();
  if (axis < kOneRange || axis >= c.input(0).rank())
    return InvalidArgument("axis %d must be -1 or an axis of %v", axis, c.input(0));
  if (c.num_inputs() == 4) RETURN_IF_ERROR(c.RequireRank(3, 0, "num_bits"));
  return PlanRanges(c, static_cast<int>(axis), c.attr("range_given").boolean());
}

void ComposeQuantizeAndDequantizeV1(Composer& c) {
  const auto bound = [&](std::string_view name) {
    return NumberOf(c, c.attr("T").type(), c.attr(name).real());
  };
  c.SetOutputs({c.Add("QuantizeAndDequantizeV2",
                      {c.input(0), bound("input_min"), bound("input_max")}, c.node().attrs)});
}

absl::Status DequantizeShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  const int64_t axis = c.attr("axis").integer();
  const std::string& mode = c.attr("mode").text();
  const DataType dtype = c.attr("dtype").type();
  if (dtype != DataType::kFloat32 && (dtype != DataType::kBfloat16 || mode != "MIN_COMBINED"))
    return InvalidArgument("mode %s cannot give %v", mode, dtype);
  if (axis < kOneRange || axis >= input.rank())
    return InvalidArgument("axis %d must be -1 or an axis of %v", axis, input);
  const int64_t ranges = axis == kOneRange ? 1 : input.dim(static_cast<int>(axis));
  if (c.is_concrete() &&
      (c.input(1).num_elements() != ranges || c.input(2).num_elements() != ranges)) {
    return InvalidArgument("the bounds of %v must have %d elements, but are %v and %v", input,
                           ranges, c.input(1), c.input(2));
  }
  if (ranges > 1 && mode == "MIN_FIRST")
    return Unimplemented("mode MIN_FIRST takes only one range");
  return PlanRanges(c, static_cast<int>(axis), false);
}

// Composes Dequantize so that its kernel only has to produce float32. An invalid node is left for
// the shape function to refuse.
void ComposeDequantize(Composer& c) {
  if (c.attr("dtype").type() != DataType::kBfloat16 || c.attr("mode").text() != "MIN_COMBINED")
    return;
  AttrMap attrs = c.node().attrs;
  attrs.Set("dtype", DataType::kFloat32);
  c.SetOutputs({CastTo(c, DataType::kBfloat16, c.Add("Dequantize", c.node().inputs, attrs))});
}

void DefineFakeQuantOps(OpRegistry& ops) {
  constexpr std::string_view
      kBits = "num_bits: int = 8",
      kNarrow = "narrow_range: bool = false",
      kWithBounds = "(inputs: float32, min: float32, max: float32) -> (outputs: float32)";
  ops.Define("FakeQuantWithMinMaxArgs", "(inputs: float32) -> (outputs: float32)")
      .Attrs({"min: float = -6", "max: float = 6", kBits, kNarrow})
      .Shapes(FakeQuantArgsShape);
  ops.Define("FakeQuantWithMinMaxVars", kWithBounds)
      .Attrs({kBits, kNarrow})
      .Shapes([](ShapeContext& c) { return FakeQuantShape(c, kOneRange); });
  ops.Define("FakeQuantWithMinMaxVarsPerChannel", kWithBounds)
      .Attrs({kBits, kNarrow})
      .Shapes(FakeQuantPerChannelShape);
}

}  // namespace

void DefineQuantizationOps(OpRegistry& ops) {
  DefineFakeQuantOps(ops);
  ops.Define("Dequantize", "(input: T, min_range: float32, max_range: float32) -> (output: dtype)")
      .Attrs({"T: quantized", "mode: {MIN_COMBINED, MIN_FIRST, SCALED} = MIN_COMBINED",
              "narrow_range: bool = false", "axis: int = -1", "dtype: floating = float32"})
      .Shapes(DequantizeShape)
      .ComposedBy(ComposeDequantize);
  const auto define = [&](std::string_view name, std::string_view signature) -> OpDef& {
    return ops.Define(name, signature).Attrs({"T: floating", "signed_input: bool = true"});
  };
  define("QuantizeAndDequantize", "(input: T) -> (output: T)")
      .Attrs({"num_bits: int = 8", "range_given: bool = false", "input_min: float = 0",
              "input_max: float = 0"})
      .ComposedBy(ComposeQuantizeAndDequantizeV1);
  for (const char* name : {"QuantizeAndDequantizeV2", "QuantizeAndDequantizeV4"}) {
    define(name, "(input: T, input_min: T, input_max: T) -> (output: T)")
        .Attrs({"num_bits: int = 8", "range_given: bool = false",
                "round_mode: {HALF_TO_EVEN, HALF_UP} = HALF_TO_EVEN", "narrow_range: bool = false",
                "axis: int = -1"})
        .Shapes(QuantizeAndDequantizeShape);
  }
  define("QuantizeAndDequantizeV3",
         "(input: T, input_min: T, input_max: T, num_bits: int32) -> (output: T)")
      .Attrs({"range_given: bool = true", "narrow_range: bool = false", "axis: int = -1"})
      .Shapes(QuantizeAndDequantizeShape);
}

}  // namespace runnel
