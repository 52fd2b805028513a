#include "framework/ops/image/operands.h"

#include "framework/base/errors.h"

namespace runnel {

absl::Status RequireShape(const ShapeContext& c, int index, const Shape& shape,
                          std::string_view role) {
  if (Compatible(c.input(index), shape)) return absl::OkStatus();
  return InvalidArgument("%s must have shape %v, but has %v", role, shape, c.input(index));
}

absl::StatusOr<Shape> ImageSize(const ShapeContext& c, int index, std::string_view role) {
  RETURN_IF_ERROR(c.RequireRank(index, 1, role));
  ASSIGN_OR_RETURN(Shape size, c.ShapeValue(index, role));
  if (size.rank() != 2 || size.num_elements() == 0)
    return InvalidArgument("%s %v must be a positive height and width", role, size);
  return size;
}

}  // namespace runnel
