#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/axis_plan.h"
#include "framework/ops/image/operands.h"
#include "framework/ops/quantized/family.h"
#include "framework/ops/quantized/integer_convolution.h"

namespace runnel {
namespace {

// The inputs from `first` on are bounds of ranges, and so are the outputs after the first.
absl::Status ScalarRanges(ShapeContext& c, int first) {
  for (int i = first; i < c.num_inputs(); ++i)
    RETURN_IF_ERROR(c.RequireRank(i, 0, "the bound of a range"));
  for (int i = 1; i < c.num_outputs(); ++i) c.set_output(i, {});
  return absl::OkStatus();
}

absl::Status ElementwiseShape(ShapeContext& c) {
  c.set_output(0, c.input(0));
  return ScalarRanges(c, 1);
}

absl::Status QuantizeShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  const int64_t axis = c.attr("axis").integer();
  if (c.attr("round_mode").text() == "HALF_TO_EVEN" && c.attr("mode").text() != "SCALED")
    return InvalidArgument("only mode SCALED can round HALF_TO_EVEN");
  if (axis < -1 || axis >= input.rank())
    return InvalidArgument("axis %d must be -1 or an axis of %v", axis, input);
  const int64_t ranges = axis == -1 ? 1 : input.dim(static_cast<int>(axis));
  for (const Shape& bounds : {c.input(1), c.input(2)}) {
    if (!Compatible(bounds.num_elements(), ranges) || (axis != -1 && bounds.rank() != 1))
      return InvalidArgument("the bounds of %v must be %d numbers, not %v", input, ranges, bounds);
  }
  if (ranges != 1 && ranges != kUnknownDim && c.attr("mode").text() == "MIN_FIRST")
    return Unimplemented("mode MIN_FIRST takes only one range");
  c.set_output(0, input);
  for (int i = 1; i <= 2 && ranges != kUnknownDim; ++i)
    c.set_output(i, ranges == 1 ? Shape() : Shape{ranges});
  c.SetPlan(axis == -1 ? AxisPlan{1, 1, input.num_elements()}
                       : AxisPlan::Of(input, static_cast<int>(axis)));
  return absl::OkStatus();
}

// The smaller operand repeats along the leading axes of the other, which is all the broadcasting
// that TensorFlow does here.
absl::Status BinaryShape(ShapeContext& c) {
  const Shape &x = c.input(0), &y = c.input(1);
  const std::optional<Shape> z = Broadcast(x, y);
  if (!z.has_value()) return InvalidArgument("shapes %v and %v are incompatible", x, y);
  c.set_output(0, *z);
  const auto is_suffix = [&](const Shape& operand) {
    const auto first = std::ranges::find_if(operand.dims(), [](int64_t size) { return size != 1; });
    return std::equal(first, operand.dims().end(),
                      z->dims().end() - (operand.dims().end() - first));
  };
  const auto is_whole = [&](const Shape& operand) {
    return operand.num_elements() == z->num_elements();
  };
  if (c.is_concrete() && !(is_whole(x) && is_suffix(y)) && !(is_whole(y) && is_suffix(x)))
    return Unimplemented("%v and %v broadcast along other axes than the leading ones", x, y);
  return ScalarRanges(c, 2);
}

absl::Status CheckPerChannel(const Shape& input, const Shape& vector) {
  if (vector.rank() == 1 && vector.dim(0) != 0 && Compatible(vector.dim(0), input.back()))
    return absl::OkStatus();
  return InvalidArgument("%v must be a vector of the channels of %v, and not empty", vector, input);
}

absl::Status BiasAddShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireMinRank(0, 2, "input"));
  RETURN_IF_ERROR(CheckPerChannel(c.input(0), c.input(1)));
  c.set_output(0, c.input(0));
  return ScalarRanges(c, 2);
}

absl::Status BatchNormShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "t"));
  for (int i = 1; i < c.num_inputs(); ++i) {
    RETURN_IF_ERROR(i % 3 == 0 ? CheckPerChannel(c.input(0), c.input(i))
                               : c.RequireRank(i, 0, "the bound of a range"));
  }
  c.set_output(0, c.input(0));
  return ScalarRanges(c, c.num_inputs());
}

absl::Status InstanceNormShape(ShapeContext& c) {
  if (c.attr("output_range_given").boolean() &&
      !(c.attr("given_y_min").real() < c.attr("given_y_max").real()))
    return InvalidArgument("given_y_min must be less than given_y_max");
  RETURN_IF_ERROR(c.RequireRank(0, 4, "x"));
  return ElementwiseShape(c);
}

absl::Status MatMulShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 2, "a"));
  RETURN_IF_ERROR(c.RequireRank(1, 2, "b"));
  const Shape &a = c.input(0), &b = c.input(1);
  const int rows = c.attr("transpose_a").boolean() ? 1 : 0,
            columns = c.attr("transpose_b").boolean() ? 0 : 1;
  if (!Compatible(a.dim(1 - rows), b.dim(1 - columns)))
    return InvalidArgument("the inner sizes of a %v and b %v differ", a, b);
  c.set_output(0, {a.dim(rows), b.dim(columns)});
  return ScalarRanges(c, 2);
}

absl::Status ConvolutionShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(0, 4, "input"));
  RETURN_IF_ERROR(c.RequireRank(1, 4, "filter"));
  const Shape &input = c.input(0), &filter = c.input(1);
  if (!Compatible(input.back(), filter.dim(2)))
    return InvalidArgument("input %v and filter %v differ in their channels", input, filter);
  ASSIGN_OR_RETURN(const Window window, PlanWindow(c, input, filter.Slice(0, 2)));
  if (window.height().stride != window.width().stride || window.height().dilation != 1 ||
      window.width().dilation != 1)
    return InvalidArgument("the two strides must be equal, and the dilations 1");
  const Shape output = window.OutputShape(filter.back());
  if (c.is_concrete() && (output.num_elements() == 0 || filter.num_elements() == 0))
    return InvalidArgument("the filter %v and the output %v must not be empty", filter, output);
  c.set_output(0, output);

  IntegerConvolution plan = {input.dim(0), input.back(), filter.back()};
  for (WindowAxis axis : {window.height(), window.width()}) {
    // Unlike Conv2D, this op centers its windows where they leave some of the input unread.
    const int64_t overhang = axis.overhang() + axis.pad_before;
    axis.pad_before = (overhang + (c.attr("padding").text() == "VALID" ? 1 : 0)) / 2;
    plan.axes.push_back({axis});
  }
  c.SetPlan(std::move(plan));
  return ScalarRanges(c, 2);
}

absl::Status PoolShape(const OpDef& of_floats, ShapeContext& c) {
  RETURN_IF_ERROR(of_floats.shape_function(c));
  return ScalarRanges(c, 1);
}

absl::Status ResizeShape(ShapeContext& c) {
  const Shape& images = c.input(0);
  if (images.rank() != 4 || images.ElementsFrom(1) == 0)
    return InvalidArgument("images %v must have rank 4, and must not be empty", images);
  if (c.attr("align_corners").boolean() && c.attr("half_pixel_centers").boolean())
    return InvalidArgument("align_corners and half_pixel_centers exclude each other");
  ASSIGN_OR_RETURN(const Shape size, ImageSize(c, 1, "size"));
  c.set_output(0, {images.dim(0), size.dim(0), size.dim(1), images.dim(3)});
  return ScalarRanges(c, 2);
}

// Fails unless the bound is one number.
Edge AsScalar(Composer& c, Edge bound) {
  return c.Add("Reshape", {bound, c.Constant(Tensor::Of<int32_t>({0}, {}))});
}

void ComposeReshape(Composer& c) {
  c.SetOutputs({c.Add("Reshape", {c.input(0), c.input(1)}), AsScalar(c, c.input(2)),
                AsScalar(c, c.input(3))});
}

void ComposeResizeOfFloats(Composer& c) {
  if (c.attr("T").type() != DataType::kFloat32) return;
  c.SetOutputs({c.Add("ResizeBilinear", {c.input(0), c.input(1)}, c.node().attrs),
                AsScalar(c, c.input(2)), AsScalar(c, c.input(3))});
}

void ComposeConcat(Composer& c) {
  const std::vector<Edge>& inputs = c.node().inputs;
  const int count = static_cast<int>(c.attr("N").integer());
  std::vector<Edge> operands(inputs.begin() + 1, inputs.begin() + 1 + count);
  for (int i = 1 + count; i < std::ssize(inputs); ++i) operands.push_back(AsScalar(c, inputs[i]));
  Node* common = c.AddNode(kCommonRangeOp, operands, c.node().attrs);
  std::vector<Edge> parts = {inputs[0]};
  for (int i = 0; i < count; ++i) parts.push_back(common->output(i));
  c.SetOutputs({c.Add("Concat", parts), common->output(count), common->output(count + 1)});
}

absl::Status CommonRangeShape(ShapeContext& c) {
  const int count = c.num_outputs() - 2;
  RETURN_IF_ERROR(ScalarRanges(c, count));
  for (int i = 0; i < c.num_outputs(); ++i) c.set_output(i, i < count ? c.input(i) : Shape());
  return absl::OkStatus();
}

void DefineConversions(OpRegistry& ops) {
  ops.Define("QuantizeV2",
             "(input: float32, min_range: float32, max_range: float32) -> (output: T, output_min: "
             "float32, output_max: float32)")
      .Attrs({"T: quantized", "mode: {MIN_COMBINED, MIN_FIRST, SCALED} = MIN_COMBINED",
              "round_mode: {HALF_AWAY_FROM_ZERO, HALF_TO_EVEN} = HALF_AWAY_FROM_ZERO",
              "narrow_range: bool = false", "axis: int = -1", "ensure_minimum_range: float = 0.01"})
      .Shapes(QuantizeShape);

  const std::string input = "(input: Tinput, input_min: float32, input_max: float32";
  const std::string output = ") -> (output: out_type, output_min: float32, output_max: float32)";
  ops.Define("Requantize",
             input + ", requested_output_min: float32, requested_output_max: float32" + output)
      .Attrs({"Tinput: quantized", "out_type: quantized"})
      .Shapes(ElementwiseShape);
  ops.Define("QuantizeDownAndShrinkRange", input + output)
      .Attrs({"Tinput: quantized", "out_type: quantized"})
      .Shapes(ElementwiseShape);
  ops.Define("RequantizationRange", input + ") -> (output_min: float32, output_max: float32)")
      .Attrs({"Tinput: quantized"})
      .Shapes([](ShapeContext& c) {
        c.set_output(0, {});
        return ScalarRanges(c, 1);
      });
}

void DefineArithmetic(OpRegistry& ops) {
  constexpr std::string_view kFirst = "T1: quantized", kSecond = "T2: quantized",
                             kResult = "Toutput: quantized = qint32";
  for (const char* name : {"QuantizedAdd", "QuantizedMul"}) {
    ops.Define(name,
               "(x: T1, y: T2, min_x: float32, max_x: float32, min_y: float32, max_y: float32) -> "
               "(z: Toutput, min_z: float32, max_z: float32)")
        .Attrs({kFirst, kSecond, kResult})
        .Shapes(BinaryShape);
  }
  ops.Define("QuantizedBiasAdd",
             "(input: T1, bias: T2, min_input: float32, max_input: float32, min_bias: float32, "
             "max_bias: float32) -> (output: out_type, min_out: float32, max_out: float32)")
      .Attrs({kFirst, kSecond, "out_type: quantized"})
      .Shapes(BiasAddShape);
  ops.Define("QuantizedMatMul",
             "(a: T1, b: T2, min_a: float32, max_a: float32, min_b: float32, max_b: float32) -> "
             "(out: Toutput, min_out: float32, max_out: float32)")
      .Attrs({kFirst, kSecond, kResult, "transpose_a: bool = false", "transpose_b: bool = false",
              "Tactivation: quantized = quint8"})
      .Shapes(MatMulShape);
  ops.Define("QuantizedConv2D",
             "(input: Tinput, filter: Tfilter, min_input: float32, max_input: float32, min_filter: "
             "float32, max_filter: float32) -> (output: out_type, min_output: float32, max_output: "
             "float32)")
      .Attrs({"Tinput: quantized", "Tfilter: quantized", "out_type: quantized = qint32",
              "strides: list(int)", "padding: {SAME, VALID}",
              "dilations: list(int) = [1, 1, 1, 1]"})
      .Shapes(ConvolutionShape);
}

void DefineLayers(OpRegistry& ops) {
  for (const char* name : {"QuantizedRelu", "QuantizedRelu6"}) {
    ops.Define(name,
               "(features: Tinput, min_features: float32, max_features: float32) -> (activations: "
               "out_type, min_activations: float32, max_activations: float32)")
        .Attrs({"Tinput: quantized", "out_type: quantized = quint8"})
        .Shapes(ElementwiseShape);
  }
  for (const char* pool : {"AvgPool", "MaxPool"}) {
    ops.Define(absl::StrCat("Quantized", pool),
               "(input: T, min_input: float32, max_input: float32) -> (output: T, min_output: "
               "float32, max_output: float32)")
        .Attrs({"T: quantized", "ksize: list(int)", "strides: list(int)", "padding: {SAME, VALID}"})
        .Shapes([&of_floats = *ops.Find("AvgPool")](ShapeContext& c) {
          return PoolShape(of_floats, c);
        });
  }
  ops.Define("QuantizedResizeBilinear",
             "(images: T, size: int32, min: float32, max: float32) -> (resized_images: T, out_min: "
             "float32, out_max: float32)")
      .Attrs({"align_corners: bool = false", "half_pixel_centers: bool = false"})
      .Shapes(ResizeShape, {1})
      .WithUnknownValues()
      .ComposedBy(ComposeResizeOfFloats);

  std::string statistics;
  for (const char* name : {"t", "m", "v", "beta", "gamma"}) {
    absl::StrAppend(&statistics, statistics.empty() ? "(" : ", ", name, ": Tinput, ", name,
                    "_min: float32, ", name, "_max: float32");
  }
  ops.Define("QuantizedBatchNormWithGlobalNormalization",
             statistics + ") -> (result: out_type, result_min: float32, result_max: float32)")
      .Attrs({"Tinput: quantized", "out_type: quantized", "variance_epsilon: float",
              "scale_after_normalization: bool"})
      .Shapes(BatchNormShape);
  ops.Define("QuantizedInstanceNorm",
             "(x: T, x_min: float32, x_max: float32) -> (y: T, y_min: float32, y_max: float32)")
      .Attrs({"T: quantized", "output_range_given: bool = false", "given_y_min: float = 0",
              "given_y_max: float = 0", "variance_epsilon: float = 1e-5",
              "min_separation: float = 1e-3"})
      .Shapes(InstanceNormShape);
}

void DefineLayoutOps(OpRegistry& ops) {
  const std::string range = "output_min: float32, output_max: float32)";
  ops.Define("QuantizedReshape",
             "(tensor: T, shape: Tshape, input_min: float32, input_max: float32) -> (output: T, " +
                 range)
      .Attrs({"Tshape: index = int32"})
      .ComposedBy(ComposeReshape);
  const std::string values = "values: N * T, input_mins: N * float32, input_maxes: N * float32)";
  ops.Define("QuantizedConcat", "(concat_dim: int32, " + values + " -> (output: T, " + range)
      .ComposedBy(ComposeConcat);
  ops.Define(kCommonRangeOp, "(" + values + " -> (outputs: N * T, " + range)
      .Shapes(CommonRangeShape);
}

}  // namespace

void DefineRangedOps(OpRegistry& ops) {
  DefineConversions(ops);
  DefineArithmetic(ops);
  DefineLayers(ops);
  DefineLayoutOps(ops);
}

}  // namespace runnel
