#ifndef RUNNEL_KERNELS_CPU_IMAGE_GIF_H_
#define RUNNEL_KERNELS_CPU_IMAGE_GIF_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// uint8 [frames, height, width, 3], with each frame drawn over the one before.
absl::StatusOr<Tensor> DecodeGif(std::string_view contents, bool first_frame_only);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_GIF_H_
