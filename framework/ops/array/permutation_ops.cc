#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/array/family.h"
#include "framework/ops/block_copy.h"

namespace runnel {

namespace {

// Each axis that is rolled doubles the number of blocks.
constexpr int kMostRolledAxes = 16;

absl::Status PlanRoll(const Shape& input, const Ints& shifts, CopyPlan& plan) {
  std::vector<int> rolled;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (shifts[axis] != 0) rolled.push_back(axis);
  }
  if (rolled.size() > kMostRolledAxes)
    return Unimplemented("at most %d axes can be rolled at once", kMostRolledAxes);
  for (int wrapping = 0; wrapping < 1 << rolled.size(); ++wrapping) {
    Shape block = input;
    StridedView from = StridedView::Dense(input), to = from;
    for (size_t i = 0; i < rolled.size(); ++i) {
      const int axis = rolled[i];
      const int64_t shift = shifts[axis], rest = input.dim(axis) - shift;
      const bool wraps = (wrapping >> i & 1) != 0;
      block.set_dim(axis, wraps ? shift : rest);
      from.offset += wraps ? rest * from.strides[axis] : 0;
      to.offset += wraps ? 0 : shift * to.strides[axis];
    }
    plan.Add(block, from, to);
  }
  return absl::OkStatus();
}

absl::Status RollShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  RETURN_IF_ERROR(c.RequireMinRank(0, 1, "input"));
  if (c.input(1).rank() > 1 || !Compatible(c.input(1), c.input(2))) {
    return InvalidArgument("shift %v and axis %v must be scalars, or vectors of one length",
                           c.input(1), c.input(2));
  }
  c.set_output(0, input);
  if (!c.is_concrete()) return absl::OkStatus();
  Ints shifts(input.rank(), 0);
  for (int64_t i = 0; i < c.value(1).size(); ++i) {
    ASSIGN_OR_RETURN(const int axis, NormalizeAxis(c.value(2).IntAt(i), input.rank()));
    const int64_t size = std::max<int64_t>(input.dim(axis), 1);
    shifts[axis] = (shifts[axis] + c.value(1).IntAt(i) % size + size) % size;
  }
  return PlanRoll(input, shifts, c.NewPlan<CopyPlan>());
}

absl::Status ReverseShape(ShapeContext& c) {
  const Shape& input = c.input(0);
  if (!input.is_scalar() && !Compatible(c.input(1), Shape{input.rank()}))
    return InvalidArgument("dims %v needs one entry for each axis of %v", c.input(1), input);
  c.set_output(0, input);
  if (!c.is_concrete()) return absl::OkStatus();
  StridedView from = StridedView::Dense(input);
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (!c.value(1).data<bool>()[axis]) continue;
    from.offset += (input.dim(axis) - 1) * from.strides[axis];
    from.strides[axis] *= -1;
  }
  c.NewPlan<CopyPlan>().Add(input, from, StridedView::Dense(input));
  return absl::OkStatus();
}

// Returns where each letter of `from` stands in `to`.
absl::StatusOr<Ints> Destinations(std::string_view from, std::string_view to) {
  const auto is_unique = [&](char letter) { return std::ranges::count(from, letter) == 1; };
  if (!std::ranges::is_permutation(from, to) || !std::ranges::all_of(from, is_unique))
    return InvalidArgument("format '%s' must be a permutation of '%s'", to, from);
  Ints destinations;
  for (const char letter : from) destinations.push_back(static_cast<int64_t>(to.find(letter)));
  return destinations;
}

absl::StatusOr<Ints> FormatDestinations(const ShapeContext& c) {
  const std::string& from = c.attr("src_format").text();
  if (from.size() != 4 && from.size() != 5)
    return InvalidArgument("format '%s' must have 4 or 5 letters", from);
  return Destinations(from, c.attr("dst_format").text());
}

absl::Status DimMapShape(ShapeContext& c) {
  ASSIGN_OR_RETURN(Ints destinations, FormatDestinations(c));
  c.SetPlan(std::move(destinations));
  return SameShapeAsInput(c);
}

absl::Status VecPermuteShape(ShapeContext& c) {
  const Shape& x = c.input(0);
  ASSIGN_OR_RETURN(Ints destinations, FormatDestinations(c));
  c.set_output(0, x);
  if (!c.is_concrete()) return absl::OkStatus();
  if (x.rank() > 0 && x.dim(0) == std::ssize(destinations) - 2) {
    const auto spatial = [&](std::string format) {
      const std::string_view letters = x.dim(0) == 2 ? "HW" : "DHW";
      std::erase_if(format,
                    [&](char letter) { return letters.find(letter) == std::string_view::npos; });
      return format;
    };
    ASSIGN_OR_RETURN(destinations, Destinations(spatial(c.attr("src_format").text()),
                                                spatial(c.attr("dst_format").text())));
  }
  const int64_t count = std::ssize(destinations), width = x.rank();
  if (x != Shape{count} && x != Shape{count, 2}) {
    return InvalidArgument(
        "x %v needs an entry, or a pair, for each axis or each spatial axis of '%s'", x,
        c.attr("src_format").text());
  }
  auto& plan = c.NewPlan<CopyPlan>();
  for (int64_t i = 0; i < count; ++i)
    plan.Add({width}, {i * width, {1}}, {destinations[i] * width, {1}});
  return absl::OkStatus();
}

absl::Status InvertPermutationShape(ShapeContext& c) {
  c.set_output(0, c.input(0));
  return c.RequireRank(0, 1, "x");
}

absl::Status UnravelIndexShape(ShapeContext& c) {
  RETURN_IF_ERROR(c.RequireRank(1, 1, "dims"));
  if (c.input(0).rank() > 1 || c.input(0).num_elements() == 0)
    return InvalidArgument("indices %v must be a scalar, or a vector that is not empty",
                           c.input(0));
  c.set_output(0, c.input(1).Concat(c.input(0)));
  return absl::OkStatus();
}

}  // namespace

void DefinePermutationOps(OpRegistry& ops) {
  ops.Define("Roll", "(input: T, shift: Tshift, axis: Taxis) -> (output: T)")
      .Attrs({"Tshift: index", "Taxis: index"})
      .Shapes(RollShape, {1, 2})
      .WithUnknownValues();
  ops.Define("Reverse", "(tensor: T, dims: bool) -> (output: T)").Shapes(ReverseShape, {1});
  for (const auto& [name, shapes] :
       {std::pair{"DataFormatDimMap", &DimMapShape}, {"DataFormatVecPermute", &VecPermuteShape}}) {
    ops.Define(name, "(x: T) -> (y: T)")
        .Attrs({"T: index = int32", "src_format: string = NHWC", "dst_format: string = NCHW"})
        .Shapes(shapes);
  }
  ops.Define("InvertPermutation", "(x: T) -> (y: T)")
      .Attrs({"T: index = int32"})
      .Shapes(InvertPermutationShape);
  ops.Define("UnravelIndex", "(indices: Tidx, dims: Tidx) -> (output: Tidx)")
      .Attrs({"Tidx: index = int32"})
      .Shapes(UnravelIndexShape);
}

}  // namespace runnel
