#include "kernels/cpu/image/bmp.h"

#include <cstdlib>
#include <cstring>

#include "framework/base/errors.h"
#include "kernels/cpu/image/pixels.h"

namespace runnel {

namespace {

template <typename T>
int64_t Field(std::string_view contents, size_t offset) {
  T value;
  std::memcpy(&value, contents.data() + offset, sizeof(T));
  return value;
}

}  // namespace

absl::StatusOr<Tensor> DecodeBmp(std::string_view contents, int64_t channels) {
  if (channels == 1) return InvalidArgument("a BMP is decoded to 0, 3 or 4 channels, not 1");
  if (contents.size() < 32) return InvalidArgument("the BMP ends within its header");
  // The rows run upwards, unless the height is negative.
  const int64_t start = Field<int32_t>(contents, 10), width = Field<int32_t>(contents, 18),
                signed_height = Field<int32_t>(contents, 22), height = std::abs(signed_height),
                bits = Field<int16_t>(contents, 28), stored = bits / 8;
  if ((stored != 1 && stored != 3 && stored != 4) || width <= 0 || height == 0)
    return InvalidArgument("a BMP of %d by %d pixels of %d bits cannot be decoded", height, width,
                           bits);
  const Shape shape = {height, width, channels == 0 ? stored : channels};
  RETURN_IF_ERROR(CheckImageSize(shape));
  const int64_t row_size = RoundUp(width * stored, 4);
  if (start < 0 || start + height * row_size != std::ssize(contents)) {
    return InvalidArgument("the BMP has %d bytes, but its header implies %d", contents.size(),
                           start + height * row_size);
  }
  ASSIGN_OR_RETURN(Tensor image, Tensor::Allocate(DataType::kUint8, shape));
  char* out = image.data<char>();
  for (int64_t y = 0; y < height; ++y) {
    const char* pixel =
        contents.data() + start + (signed_height < 0 ? y : height - 1 - y) * row_size;
    for (int64_t x = 0; x < width; ++x, pixel += stored) {
      for (int64_t i = 0; i < shape.back(); ++i)
        *out++ = i < 3 ? pixel[stored == 1 ? 0 : 2 - i] : stored == 4 ? pixel[3] : '\xFF';
    }
  }
  return image;
}

}  // namespace runnel
