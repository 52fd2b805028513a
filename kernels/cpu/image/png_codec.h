#ifndef RUNNEL_KERNELS_CPU_IMAGE_PNG_CODEC_H_
#define RUNNEL_KERNELS_CPU_IMAGE_PNG_CODEC_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Images are [height, width, channels]. Decoding gives uint16 only if the file has 16 bits a value
// and `keeps_16_bits`, and otherwise uint8. 0 channels are as many as suit the file.
absl::StatusOr<Tensor> DecodePng(std::string_view contents, int64_t channels, bool keeps_16_bits);
// `compression` is zlib's level, or -1 for its default.
absl::StatusOr<std::string> EncodePng(const Tensor& image, int compression);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_PNG_CODEC_H_
