#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_OPERANDS_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_OPERANDS_H_

#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "framework/graph/shape_context.h"

namespace runnel {

// The checks that the image ops' shape functions share. `role` names the input in messages.

absl::Status RequireShape(const ShapeContext& c, int index, const Shape& shape,
                          std::string_view role);

// Returns the positive height and width that an input holds.
absl::StatusOr<Shape> ImageSize(const ShapeContext& c, int index, std::string_view role);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_OPERANDS_H_
