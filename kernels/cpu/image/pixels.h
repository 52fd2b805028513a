#ifndef RUNNEL_KERNELS_CPU_IMAGE_PIXELS_H_
#define RUNNEL_KERNELS_CPU_IMAGE_PIXELS_H_

#include <cstdint>

#include "framework/base/errors.h"
#include "framework/tensor/shape.h"

namespace runnel {

// A small file can claim any size, so a decoded image must have fewer values than this, counting
// each channel of each frame.
inline constexpr int64_t kImageValuesLimit = int64_t{1} << 29;

inline absl::Status CheckImageSize(const Shape& shape) {
  if (shape.num_elements() < kImageValuesLimit) return absl::OkStatus();
  return InvalidArgument("the image is %v, but must have fewer than 2^29 values", shape);
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_PIXELS_H_
