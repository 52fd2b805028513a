#ifndef RUNNEL_FRAMEWORK_OPS_IMAGE_COMMON_H_
#define RUNNEL_FRAMEWORK_OPS_IMAGE_COMMON_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "framework/data_type.h"
#include "framework/shape.h"

namespace runnel {

class Composer;
class ShapeContext;

// In these, `role` names the input in messages.
absl::Status RequireShape(const ShapeContext& c, int index, const Shape& shape,
                          std::string_view role);
// [batch, height, width, channels], of which only the batch may be 0.
absl::Status RequireImages(const Shape& images, std::string_view role);
// The positive height and width that an input holds.
absl::StatusOr<Shape> ImageSize(const ShapeContext& c, int index, std::string_view role);

// A composition for an op whose kernel has only `dtype`: it casts every argument whose dtype is
// an attribute.
void ComputeIn(DataType dtype, Composer& c);
void ComputeInFloat32(Composer& c);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_IMAGE_COMMON_H_
