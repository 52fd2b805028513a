#ifndef RUNNEL_KERNELS_CPU_IMAGE_BMP_H_
#define RUNNEL_KERNELS_CPU_IMAGE_BMP_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// uint8 [height, width, channels], from an uncompressed file of 8, 24 or 32 bits a pixel. 0
// channels are as many as the file has.
absl::StatusOr<Tensor> DecodeBmp(std::string_view contents, int64_t channels);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_BMP_H_
