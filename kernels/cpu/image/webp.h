#ifndef RUNNEL_KERNELS_CPU_IMAGE_WEBP_H_
#define RUNNEL_KERNELS_CPU_IMAGE_WEBP_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// uint8 [frames, height, width, channels], with 4 channels if the file has alpha and otherwise 3.
// As in TensorFlow, `channels` may only confirm that, and is 0 to accept either.
absl::StatusOr<Tensor> DecodeWebp(std::string_view contents, int64_t channels,
                                  bool first_frame_only);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_WEBP_H_
