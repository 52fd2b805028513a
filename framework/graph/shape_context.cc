#include "framework/graph/shape_context.h"

#include "framework/base/errors.h"

namespace runnel {

absl::Status ShapeContext::RequireRank(int index, int rank, std::string_view role) const {
  if (!input(index).has_rank() || input(index).rank() == rank) return absl::OkStatus();
  return InvalidArgument("%s must have rank %d, but has shape %v", role, rank, input(index));
}

absl::Status ShapeContext::RequireMinRank(int index, int rank, std::string_view role) const {
  if (!input(index).has_rank() || input(index).rank() >= rank) return absl::OkStatus();
  return InvalidArgument("%s must have rank %d or more, but has shape %v", role, rank,
                         input(index));
}

absl::StatusOr<int64_t> ShapeContext::IntScalar(int index, std::string_view role) const {
  RETURN_IF_ERROR(RequireRank(index, 0, role));
  return value(index).IntAt(0);
}

absl::StatusOr<Ints> ShapeContext::IntVector(int index, std::string_view role) const {
  RETURN_IF_ERROR(RequireRank(index, 1, role));
  return value(index).ToInts();
}

absl::StatusOr<Shape> ShapeContext::ShapeValue(int index, std::string_view role) const {
  if (value(index).size() > kMaxRank) {
    return InvalidArgument("%s has %d dimensions; the limit is %d", role, value(index).size(),
                           kMaxRank);
  }
  const Ints sizes = value(index).ToInts();
  Shape shape;
  for (const int64_t size : sizes) {
    if (IsKnown(size) && size < 0)
      return InvalidArgument("%s %s has a negative dimension", role, FormatInts(sizes));
    shape.Append(IsKnown(size) ? size : kUnknownDim);
  }
  return shape;
}

absl::StatusOr<int> NormalizeAxis(int64_t axis, int rank) {
  if (axis < -rank || axis >= rank)
    return InvalidArgument("axis %d is outside [%d, %d)", axis, -rank, rank);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

absl::Status SameShapeAsInput(ShapeContext& c) {
  c.set_output(0, c.input(0));
  return absl::OkStatus();
}

absl::Status ScalarOutputs(ShapeContext& c) {
  for (int i = 0; i < c.num_outputs(); ++i) c.set_output(i, {});
  return absl::OkStatus();
}

}  // namespace runnel
