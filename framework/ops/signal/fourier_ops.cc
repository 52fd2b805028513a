#include "framework/ops/signal/fourier_ops.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/graph/op_def.h"
#include "framework/graph/shape_context.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {
namespace {

struct Transform {
  std::string_view name;
  std::string_view from, to;  // The attributes that give the dtypes.
  bool is_inverse;

  bool is_real() const { return from != to; }
};

constexpr Transform kTransforms[] = {
    {"FFT", "Tcomplex", "Tcomplex", false},
    {"IFFT", "Tcomplex", "Tcomplex", true},
    {"RFFT", "Treal", "Tcomplex", false},
    {"IRFFT", "Tcomplex", "Treal", true},
};

int64_t BinsOf(int64_t length) { return length > 0 ? length / 2 + 1 : length; }

absl::Status CheckTypes(const ShapeContext& c, const Transform& transform) {
  const DataType complex = c.attr("Tcomplex").type();
  if (!kComplexTypes.contains(complex))
    return InvalidArgument("Tcomplex must be complex, not %v", complex);
  if (transform.is_real() && c.attr("Treal").type() != PartType(complex))
    return InvalidArgument("Treal %v does not go with Tcomplex %v", c.attr("Treal").type(),
                           complex);
  return absl::OkStatus();
}

absl::StatusOr<Shape> Lengths(const ShapeContext& c, int count) {
  if (c.input(1) != Shape{count})
    return InvalidArgument("fft_length must have shape [%d], not %v", count, c.input(1));
  return c.ShapeValue(1, "fft_length");
}

// A real signal is real along the last of `axes`, which thus goes first, or last for an inverse.
absl::Status PlanPasses(ShapeContext& c, const Transform& transform, const Ints& axes,
                        const Shape& lengths) {
  RETURN_IF_ERROR(CheckTypes(c, transform));
  FourierPlan plan;
  Shape shape = c.input(0);
  const int last = lengths.rank() - 1;
  for (int step = 0; step <= last; ++step) {
    const int i = transform.is_inverse ? step : last - step, axis = static_cast<int>(axes[i]);
    const bool is_real = transform.is_real() && i == last;
    shape.set_dim(axis, is_real && !transform.is_inverse ? BinsOf(lengths.dim(i)) : lengths.dim(i));
    plan.push_back({axis, lengths.dim(i), transform.is_inverse, is_real, shape});
  }
  c.set_output(0, shape);
  c.SetPlan(std::move(plan));
  return absl::OkStatus();
}

// The ops on the last `count` axes cut their input, but do not pad it unless it is empty.
absl::Status PlanInnermost(ShapeContext& c, const Transform& transform, int count) {
  RETURN_IF_ERROR(c.RequireMinRank(0, count, "input"));
  const Shape& input = c.input(0);
  const int first = input.rank() - count;
  ASSIGN_OR_RETURN(const Shape lengths,
                   transform.is_real() ? Lengths(c, count) : input.From(first));
  Ints axes;
  for (int i = 0; i < count; ++i) {
    const bool is_halved = transform.is_real() && transform.is_inverse && i == count - 1;
    const int64_t needed = is_halved ? BinsOf(lengths.dim(i)) : lengths.dim(i),
                  size = input.dim(first + i);
    if (size > 0 && size < needed) {
      return InvalidArgument("axis %d of input %v must have %d elements or more for fft_length %v",
                             first + i, input, needed, lengths);
    }
    axes.push_back(first + i);
  }
  return PlanPasses(c, transform, axes, lengths);
}

absl::Status PlanGivenAxes(ShapeContext& c, const Transform& transform) {
  ASSIGN_OR_RETURN(Ints axes, c.IntVector(2, "axes"));
  if (axes.empty()) return InvalidArgument("axes must not be empty");
  for (auto axis = axes.begin(); axis != axes.end(); ++axis) {
    ASSIGN_OR_RETURN(*axis, NormalizeAxis(*axis, c.input(0).rank()));
    if (std::find(axes.begin(), axis, *axis) != axis)
      return InvalidArgument("axis %d is given twice", *axis);
  }
  ASSIGN_OR_RETURN(const Shape lengths, Lengths(c, static_cast<int>(axes.size())));
  return PlanPasses(c, transform, axes, lengths);
}

OpDef& Define(OpRegistry& ops, const Transform& transform, std::string_view suffix,
              std::string_view more_inputs) {
  OpDef& op = ops.Define(
      absl::StrCat(transform.name, suffix),
      absl::StrCat("(input: ", transform.from, more_inputs, ") -> (output: ", transform.to, ")"));
  if (transform.is_real()) op.Attrs({"Treal: floating = float32"});
  return op.Attrs({"Tcomplex: inexact = complex64"});
}

}  // namespace

void DefineFourierOps(OpRegistry& ops) {
  for (const Transform& transform : kTransforms) {
    for (int count = 1; count <= 3; ++count) {
      const std::string suffix = count == 1 ? "" : absl::StrCat(count, "D");
      const auto shapes = [&transform, count](ShapeContext& c) {
        return PlanInnermost(c, transform, count);
      };
      if (transform.is_real()) {
        Define(ops, transform, suffix, ", fft_length: int32")
            .Shapes(shapes, {1})
            .WithUnknownValues();
      } else {
        Define(ops, transform, suffix, "").Shapes(shapes);
      }
    }
    Define(ops, transform, "ND", ", fft_length: int32, axes: int32")
        .Shapes([&transform](ShapeContext& c) { return PlanGivenAxes(c, transform); }, {1, 2});
  }
}

}  // namespace runnel
