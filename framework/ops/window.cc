#include "framework/ops/window.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <vector>

#include "framework/base/errors.h"
#include "framework/graph/graph_builder.h"
#include "framework/graph/shape_context.h"

namespace runnel {
namespace {

bool IsChannelsFirst(const AttrValue& data_format) { return data_format.text().starts_with("NC"); }

// Moves the channels' `width` entries from second place to last.
std::vector<int64_t> MoveChannelsLast(std::span<const int64_t> values, int64_t width = 1) {
  std::vector<int64_t> moved(values.begin(), values.end());
  if (std::ssize(moved) >= 2 * width)
    std::rotate(moved.begin() + width, moved.begin() + 2 * width, moved.end());
  return moved;
}

absl::StatusOr<std::vector<int64_t>> ExplicitPadding(const ShapeContext& c, int rank) {
  const std::span<const int64_t> given = c.attr("explicit_paddings").integers();
  const bool is_explicit = c.attr("padding").text() == "EXPLICIT";
  if (!is_explicit && given.empty()) return std::vector<int64_t>(size_t{2} * rank, 0);
  std::vector<int64_t> pads = IsChannelsFirst(c.attr("data_format"))
                                  ? MoveChannelsLast(given, 2)
                                  : std::vector(given.begin(), given.end());
  const auto in_range = [](int64_t pad) {
    return pad >= 0 && pad <= std::numeric_limits<int32_t>::max();
  };
  if (!is_explicit || std::ssize(pads) != int64_t{2} * rank ||
      !std::ranges::all_of(pads, in_range) ||
      pads[0] + pads[1] + pads.end()[-2] + pads.back() != 0) {
    return InvalidArgument(
        "explicit_paddings %s needs padding EXPLICIT, and two sizes an axis, zero for batch and "
        "channels",
        FormatInts(given));
  }
  return pads;
}

absl::StatusOr<Shape> ConvolutionAttr(const ShapeContext& c, std::string_view name,
                                      int spatial_rank) {
  absl::StatusOr<Shape> values = SpatialPart(c, name, c.attr(name).integers(), spatial_rank);
  return values.ok() ? values : absl::InvalidArgumentError(values.status().message());
}

}  // namespace

Shape Window::OutputShape(int64_t channels) const {
  Shape shape = {batch};
  for (int axis = 3 - spatial_rank; axis < 3; ++axis) shape.Append(axes[axis].output);
  shape.Append(channels);
  return shape;
}

Shape ToChannelsLast(const ShapeContext& c, const Shape& shape) {
  return IsChannelsFirst(c.attr("data_format")) ? Shape(MoveChannelsLast(shape.dims())) : shape;
}

Shape FromChannelsLast(const ShapeContext& c, const Shape& shape) {
  return IsChannelsFirst(c.attr("data_format"))
             ? shape.WithoutDim(shape.rank() - 1).WithInsertedDim(1, shape.back())
             : shape;
}

absl::StatusOr<Shape> SpatialPart(const ShapeContext& c, std::string_view name,
                                  std::span<const int64_t> given, int spatial_rank) {
  const auto in_range = [](int64_t value) {
    return value > 0 && value <= std::numeric_limits<int32_t>::max();
  };
  if (std::ssize(given) != spatial_rank + 2 || !std::ranges::all_of(given, in_range)) {
    return InvalidArgument("%s %s must be %d positive numbers", name, FormatInts(given),
                           spatial_rank + 2);
  }
  const Shape values = ToChannelsLast(c, Shape(given));
  if (values.dim(0) != 1 || values.back() != 1) {
    return Unimplemented("%s %s must be 1 for the batch and the channels", name, FormatInts(given));
  }
  return values.Slice(1, spatial_rank + 1);
}

absl::StatusOr<Window> PlanWindow(const ShapeContext& c, const Shape& input, const Shape& sizes) {
  ASSIGN_OR_RETURN(const Shape strides, ConvolutionAttr(c, "strides", sizes.rank()));
  Shape dilations(Ints(sizes.rank(), 1));
  if (!c.attr("dilations").integers().empty()) {
    ASSIGN_OR_RETURN(dilations, ConvolutionAttr(c, "dilations", sizes.rank()));
  }
  return PlanWindow(c, input, sizes, strides, dilations);
}

absl::StatusOr<Window> PlanWindow(const ShapeContext& c, const Shape& input, const Shape& sizes,
                                  const Shape& strides, const Shape& dilations) {
  Window window = {.batch = input.dim(0), .spatial_rank = sizes.rank(), .axes = {}};
  ASSIGN_OR_RETURN(const std::vector<int64_t> pads, ExplicitPadding(c, input.rank()));
  const bool same = c.attr("padding").text() == "SAME";
  for (int i = 0; i < sizes.rank(); ++i) {
    WindowAxis& axis = window.axes[3 - sizes.rank() + i];
    axis = {.input = input.dim(i + 1),
            .output = kUnknownDim,
            .size = sizes.dim(i),
            .stride = strides.dim(i),
            .dilation = dilations.dim(i),
            .pad_before = pads[2 * i + 2]};
    if (axis.input == kUnknownDim || (axis.size == kUnknownDim && !same)) continue;
    if (std::max(axis.input, axis.size) > std::numeric_limits<int32_t>::max()) {
      return InvalidArgument("a spatial dimension of input %v or window %v is over 2^31", input,
                             sizes);
    }
    if (same) {
      axis.output = CeilDiv(axis.input, axis.stride);
      axis.pad_before = std::max<int64_t>(axis.overhang(), 0) / 2;
    } else {
      axis.output = (axis.input + axis.pad_before + pads[2 * i + 3] - axis.extent() + axis.stride) /
                    axis.stride;
      if (axis.output < 0)
        return InvalidArgument("window %v with dilations %v is larger than input %v", sizes,
                               dilations, input);
    }
  }
  return window;
}

void ComposeChannelsLast(Composer& c) {
  if (!IsChannelsFirst(c.attr("data_format"))) return;
  const Node& node = c.node();
  const auto rank = static_cast<int64_t>(c.attr("data_format").text().size());
  AttrMap attrs = node.attrs;
  attrs.Set("data_format", rank == 4 ? "NHWC" : "NDHWC");
  for (const std::string_view name : {"strides", "dilations", "ksize", "explicit_paddings"}) {
    if (const AttrValue* value = node.attrs.Find(name))
      attrs.Set(name, MoveChannelsLast(value->integers(), name == "explicit_paddings" ? 2 : 1));
  }
  const Edge to_last =
      c.Constant(rank == 4 ? Tensor::Of({4}, {0, 2, 3, 1}) : Tensor::Of({5}, {0, 2, 3, 4, 1}));
  const Edge to_first =
      c.Constant(rank == 4 ? Tensor::Of({4}, {0, 3, 1, 2}) : Tensor::Of({5}, {0, 4, 1, 2, 3}));
  std::vector<Edge> inputs = node.inputs;

  for (size_t i = 0; i < inputs.size(); ++i) {
    const std::string& role = node.def->inputs[i].name;
    if (role.starts_with("filter")) continue;
    const bool lists_axes = node.def->inputs[i].type_attr.empty() || role == "input_sizes";
    inputs[i] = c.Add(lists_axes ? "Gather" : "Transpose", {inputs[i], to_last});
  }
  const Edge result = c.Add(node.op, inputs, attrs);
  const bool gives_filter = node.op.find("BackpropFilter") != std::string::npos;
  c.SetOutputs({gives_filter ? result : c.Add("Transpose", {result, to_first})});
}

}  // namespace runnel
