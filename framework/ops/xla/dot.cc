#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "framework/base/errors.h"
#include "framework/ops/xla/contraction.h"
#include "framework/ops/xla/elementwise.h"
#include "framework/ops/xla/rearrange.h"

namespace runnel::xla {
namespace {

constexpr std::string_view kLabels = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// One operand of a dot, by the roles of its axes.
struct Factor {
  Factor(const Value& operand, const Ints& batch_axes, const Ints& contracted_axes)
      : value(operand),
        batch(batch_axes),
        contracted(contracted_axes),
        free(OtherAxes(operand.rank(), Join(batch, contracted))) {}

  Dims DimsOf(const Ints& axes) const { return Pick(value.dims(), axes); }
  bool IsInOrder(const Ints& first, const Ints& second) const {
    return std::ranges::is_sorted(Join(Join(batch, first), second));
  }
  // Returns the operand as [batch..., rows, columns].
  Edge Matrices(const Ints& rows, const Ints& columns) const {
    return Reshape(Transpose(value, Join(Join(batch, rows), columns)),
                   Join(DimsOf(batch), {Product(DimsOf(rows)), Product(DimsOf(columns))}))
        .edge();
  }

  Value value;
  Ints batch, contracted, free;
};

// Multiplies matrices, and has the kernel transpose those that are stored the other way round.
Value MultiplyMatrices(const Factor& x, const Factor& y, const Dims& dims) {
  Builder& b = x.value.builder();
  // BatchMatMulV2 conjugates what it transposes.
  const bool may_flip = !kComplexTypes.contains(x.value.dtype());
  const bool flips_x = may_flip && !x.IsInOrder(x.free, x.contracted) &&
                       x.IsInOrder(x.contracted, x.free),
             flips_y = may_flip && !y.IsInOrder(y.contracted, y.free) &&
                       y.IsInOrder(y.free, y.contracted);
  const Edge right = flips_y ? y.Matrices(y.free, y.contracted) : y.Matrices(y.contracted, y.free);
  Dims product = x.DimsOf(x.batch);
  Edge left;
  if (x.batch.empty() && x.free.size() > 1 && !flips_x) {
    // A layer over a sequence keeps its axes, so that its bias and activation follow directly.
    product = x.DimsOf(x.free);
    left = Reshape(Transpose(x.value, Join(x.free, x.contracted)),
                   Join(product, {Product(x.DimsOf(x.contracted))}))
               .edge();
  } else {
    product.push_back(Product(x.DimsOf(x.free)));
    left = flips_x ? x.Matrices(x.contracted, x.free) : x.Matrices(x.free, x.contracted);
  }
  product.push_back(Product(y.DimsOf(y.free)));
  const Edge result =
      product.size() == 2
          ? b.Add("MatMul", {left, right}, {{"transpose_a", flips_x}, {"transpose_b", flips_y}})
          : b.Add("BatchMatMulV2", {left, right}, {{"adj_x", flips_x}, {"adj_y", flips_y}});
  return Reshape({b, result, product}, dims);
}

std::string EquationOf(const Factor& x, const Factor& y) {
  const std::string left(kLabels.substr(0, x.value.rank()));
  std::string right(kLabels.substr(left.size(), y.value.rank())), output;
  for (size_t i = 0; i < x.batch.size(); ++i) output += right[y.batch[i]] = left[x.batch[i]];
  for (size_t i = 0; i < x.contracted.size(); ++i) right[y.contracted[i]] = left[x.contracted[i]];
  for (const int64_t axis : x.free) output += left[axis];
  for (const int64_t axis : y.free) output += right[axis];
  return absl::StrCat(left, ",", right, "->", output);
}

}  // namespace

DataType ContractionType(const Values& operands, DataType result_type) {
  using enum DataType;
  if (result_type == kBool || kIntegerTypes.contains(result_type))
    return ElementSize(result_type) == 8 ? kInt64 : kInt32;
  DataType widest = result_type;
  for (const Value& x : operands) {
    if (kComplexTypes.contains(x.dtype()) != kComplexTypes.contains(result_type)) continue;
    if (x.dtype() != widest && ElementSize(widest) < 4) widest = kFloat32;
    if (!kIntegerTypes.contains(x.dtype()) && ElementSize(x.dtype()) > ElementSize(widest))
      widest = x.dtype();
  }
  return widest;
}

absl::StatusOr<Value> DotGeneral(const Value& left, const Value& right, const DotAxes& axes,
                                 DataType result_type) {
  const Ints left_shared = Join(axes.left_batch, axes.left_contracted),
             right_shared = Join(axes.right_batch, axes.right_contracted);
  RETURN_IF_ERROR(CheckAxes(left_shared, left.rank(), "the left batch and contracted dimensions"));
  RETURN_IF_ERROR(
      CheckAxes(right_shared, right.rank(), "the right batch and contracted dimensions"));
  if (axes.left_batch.size() != axes.right_batch.size() ||
      !std::ranges::equal(Pick(left.dims(), left_shared), Pick(right.dims(), right_shared),
                          [](const Dim& a, const Dim& b) { return Equate(a, b); })) {
    return InvalidArgument("axes %s of %v do not match axes %s of %v", FormatInts(left_shared),
                           left.shape(), FormatInts(right_shared), right.shape());
  }
  const DataType dtype = ContractionType({left, right}, result_type);
  const Factor x(Convert(left, dtype), axes.left_batch, axes.left_contracted),
      y(Convert(right, dtype), axes.right_batch, axes.right_contracted);
  const Dims dims = Join(Join(x.DimsOf(x.batch), x.DimsOf(x.free)), y.DimsOf(y.free));
  // A batched matmul that needs transposes becomes a single Einsum, so that the passes can
  // recognize attention.
  const auto is_matrix = [](const Factor& f) {
    return f.free.size() == 1 && f.contracted.size() == 1 &&
           f.batch == AxisRange(0, std::ssize(f.batch));
  };
  if (x.batch.empty() || (is_matrix(x) && is_matrix(y)) ||
      left.rank() + right.rank() > std::ssize(kLabels))
    return Convert(MultiplyMatrices(x, y, dims), result_type);
  Builder& b = left.builder();
  const Edge product =
      b.Add("Einsum", EdgesOf({x.value, y.value}), {{"equation", EquationOf(x, y)}});
  return Convert({b, product, dims}, result_type);
}

absl::StatusOr<Value> Einsum(const Values& operands, std::string_view equation,
                             DataType result_type) {
  const std::pair<std::string_view, std::string_view> sides = absl::StrSplit(equation, "->");
  const std::vector<std::string_view> terms = absl::StrSplit(sides.first, ',');
  std::string labels;
  Dims sizes, dims;
  Values converted;
  bool fits = terms.size() == operands.size();
  for (size_t i = 0; fits && i < terms.size(); ++i) {
    fits = std::ssize(terms[i]) == operands[i].rank();
    labels += terms[i];
    sizes = Join(std::move(sizes), operands[i].dims());
    converted.push_back(Convert(operands[i], ContractionType(operands, result_type)));
  }
  for (const char label : sides.second) {
    fits = fits && absl::ascii_isalpha(label) && labels.find(label) != std::string::npos;
    if (fits) dims.push_back(sizes[labels.find(label)]);
  }
  if (!fits) return InvalidArgument("the equation '%s' does not suit the operands", equation);
  Builder& b = operands[0].builder();
  const Edge product = b.Add("Einsum", EdgesOf(converted), {{"equation", std::string(equation)}});
  return Convert({b, product, dims}, result_type);
}

}  // namespace runnel::xla
