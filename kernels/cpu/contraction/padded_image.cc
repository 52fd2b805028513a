#include "kernels/cpu/contraction/padded_image.h"

#include <algorithm>
#include <cstring>

#include "framework/base/errors.h"

namespace runnel {
namespace {

int64_t PaddedSize(const WindowAxis& axis) {
  return axis.pad_before + axis.input + std::max<int64_t>(axis.overhang(), 0);
}

}  // namespace

PaddedImage::PaddedImage(const Window& window, int64_t pixel_size)
    : window_(window),
      shape_{window.batch, PaddedSize(window.depth()), PaddedSize(window.height()),
             PaddedSize(window.width()), pixel_size} {}

std::vector<int64_t> PaddedImage::Taps(bool joins_rows) const {
  const auto& [depth, height, width] = window_.axes;
  const Ints strides = shape_.Strides();
  std::vector<int64_t> taps;
  for (int64_t z = 0; z < depth.size; ++z) {
    for (int64_t y = 0; y < height.size; ++y) {
      for (int64_t x = 0; x < (joins_rows ? 1 : width.size); ++x) {
        taps.push_back(z * depth.dilation * strides[1] + y * height.dilation * strides[2] +
                       x * width.dilation * strides[3]);
      }
    }
  }
  return taps;
}

absl::StatusOr<Tensor> PaddedImage::RowStarts() const {
  const auto& [depth, height, width] = window_.axes;
  const Ints strides = shape_.Strides();
  ASSIGN_OR_RETURN(Tensor starts, Tensor::Allocate(DataType::kInt64, {window_.output_pixels()}));
  auto* start = starts.data<int64_t>();
  for (int64_t plane = 0; plane < window_.batch * depth.output; ++plane) {
    const int64_t top =
        plane / depth.output * strides[0] + plane % depth.output * depth.stride * strides[1];
    for (int64_t y = 0; y < height.output; ++y) {
      for (int64_t x = 0; x < width.output; ++x)
        *start++ = top + y * height.stride * strides[2] + x * width.stride * strides[3];
    }
  }
  return starts;
}

void PaddedImage::Fill(Tensor& padded, Workers& workers, Copier copy) const {
  const auto& [depth, height, width] = window_.axes;
  const int64_t pixel = shape_.back() * static_cast<int64_t>(ElementSize(padded.dtype())),
                line = shape_.dim(3) * pixel, left = width.pad_before * pixel,
                middle = width.input * pixel;
  ParallelFor(workers, shape_.Elements(0, 3), 0.04 * static_cast<double>(line),
              [&](int64_t begin, int64_t end) {
                for (int64_t row = begin; row < end; ++row) {
                  const int64_t plane = row / shape_.dim(2),
                                y = row % shape_.dim(2) - height.pad_before,
                                z = plane % shape_.dim(1) - depth.pad_before;
                  char* to = padded.data<char>() + row * line;
                  if (y < 0 || y >= height.input || z < 0 || z >= depth.input) {
                    std::memset(to, 0, line);
                    continue;
                  }
                  std::memset(to, 0, left);
                  copy(((plane / shape_.dim(1) * depth.input + z) * height.input + y) * width.input,
                       width.input, to + left);
                  std::memset(to + left + middle, 0, line - left - middle);
                }
              });
}

}  // namespace runnel
