#ifndef RUNNEL_KERNELS_CPU_IMAGE_JPEG_H_
#define RUNNEL_KERNELS_CPU_IMAGE_JPEG_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "framework/tensor/tensor.h"

namespace runnel {

struct JpegDecoding {
  int64_t channels = 0;  // 1, 3, or 0 for whichever suits the file.
  int64_t ratio = 1;     // 1, 2, 4 or 8 pixels a side become one.
  bool fancy_upscaling = true;
  bool accurate_dct = false;
  bool recovers_truncated = false;
  float acceptable_fraction = 1;  // Of the rows, which a truncated file must hold.
  std::optional<std::array<int64_t, 4>> crop = {};  // Top, left, height and width.
};

struct JpegEncoding {
  int64_t quality = 95;
  bool progressive = false;
  bool optimizes_size = false;
  bool downsamples_chroma = true;
  bool density_per_cm = false;
  int64_t x_density = 300, y_density = 300;
  std::string_view xmp_metadata = {};
};

// Images are uint8 [height, width, channels].
absl::StatusOr<Tensor> DecodeJpeg(std::string_view contents, const JpegDecoding& options);
absl::StatusOr<Shape> JpegShape(std::string_view contents);
absl::StatusOr<std::string> EncodeJpeg(const Tensor& image, const JpegEncoding& options);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_JPEG_H_
