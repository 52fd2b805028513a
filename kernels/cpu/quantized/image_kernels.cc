#include <vector>

#include "framework/base/errors.h"
#include "kernels/cpu/image/pool_cells.h"
#include "kernels/cpu/quantized/family.h"
#include "kernels/cpu/quantized/level_range.h"

namespace runnel {

// Pooling, resizing and normalization of images with ranges.
namespace {

using enum DataType;

template <typename T, bool kAverages>
void PoolAs(KernelContext& c) {
  const PoolCells cells = PoolCells::OfWindow(c);
  const T* const images = c.input(0).data<T>();
  cells.ForEach(c.workers(), [&](int64_t start, PoolCells::Pixels pixels) {
    // The channels go in blocks, whose sums stay on the stack.
    constexpr int64_t kBlock = 64;
    for (int64_t first = 0; first < cells.channels; first += kBlock) {
      const int64_t count = std::min(kBlock, cells.channels - first);
      std::conditional_t<kAverages, int32_t, T> pooled[kBlock];
      std::copy_n(images + pixels[0] + first, count, pooled);
      for (const int64_t pixel : pixels.subspan(1)) {
        const T* const levels = images + pixel + first;
        for (int64_t i = 0; i < count; ++i) {
          if constexpr (kAverages) {
            pooled[i] = WrappingAdd(pooled[i], levels[i]);
          } else {
            pooled[i] = std::max(pooled[i], levels[i]);
          }
        }
      }
      const auto divisor = static_cast<int32_t>(kAverages ? pixels.size() : 1);
      T* const out = c.output(0).data<T>() + start + first;
      for (int64_t i = 0; i < count; ++i) out[i] = static_cast<T>(pooled[i] / divisor);
    }
  });
}

template <bool kAverages>
absl::Status Pool(KernelContext& c) {
  LevelRange::OfInput(c, 0, 1).SetOutputs(c);
  if (c.output(0).size() == 0) return absl::OkStatus();
  Clear(c.output(0));
  VisitType<int8_t, uint8_t>(LevelType(c.input(0).dtype()),
                             [&]<typename T>() { PoolAs<T, kAverages>(c); });
  return absl::OkStatus();
}

// The two input pixels around an output pixel, and how near it is to the second, in fixed point.
struct Neighbours {
  int64_t lower, upper, fraction;
};

std::vector<Neighbours> FindNeighbours(KernelContext& c, int axis, int64_t one) {
  const int64_t from = c.input(0).dim(axis), to = c.output(0).dim(axis);
  const int64_t inset = c.attr("align_corners").boolean() && to > 1 ? 1 : 0;
  const float scale = static_cast<float>(from - inset) / static_cast<float>(to - inset);
  const float center = c.attr("half_pixel_centers").boolean() ? 0.5F : 0;
  std::vector<Neighbours> all;
  for (int64_t i = 0; i < to; ++i) {
    const float place = (static_cast<float>(i) + center) * scale - center,
                below = std::floor(place);
    const int64_t upper = std::clamp<int64_t>(static_cast<int64_t>(std::ceil(place)), 0, from - 1);
    all.push_back({std::clamp<int64_t>(static_cast<int64_t>(below), 0, upper), upper,
                   static_cast<int64_t>((place - below) * static_cast<float>(one))});
  }
  return all;
}

template <typename T, typename Wide, Wide kOne>
void ResizeAs(KernelContext& c) {
  const Tensor& images = c.input(0);
  const std::vector<Neighbours> rows = FindNeighbours(c, 1, kOne),
                                columns = FindNeighbours(c, 2, kOne);
  const int64_t channels = images.dim(3), line = images.dim(2) * channels;
  const int64_t out_line = std::ssize(columns) * channels;
  const auto resize = [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      const Neighbours& y = rows[row % rows.size()];
      const T* const image = images.data<T>() + row / std::ssize(rows) * images.dim(1) * line;
      T* out = c.output(0).data<T>() + row * out_line;
      for (const Neighbours& x : columns) {
        const auto blend = [&](const T* levels) {
          const auto left = static_cast<Wide>(ByWayOfFloat(levels[x.lower * channels])),
                     right = static_cast<Wide>(ByWayOfFloat(levels[x.upper * channels]));
          return left * kOne + (right - left) * static_cast<Wide>(x.fraction);
        };
        for (int64_t i = 0; i < channels; ++i) {
          const Wide top = blend(image + y.lower * line + i),
                     bottom = blend(image + y.upper * line + i);
          const Wide level = top + (bottom - top) / kOne * static_cast<Wide>(y.fraction);
          *out++ = static_cast<T>((level + kOne / 2) / kOne);
        }
      }
    }
  };
  ParallelFor(c.workers(), images.dim(0) * std::ssize(rows), 2.0 * static_cast<double>(out_line),
              resize);
}

absl::Status ResizeBilinear(KernelContext& c) {
  LevelRange::OfInput(c, 0, 2).SetOutputs(c);
  if (c.output(0).size() == 0) return absl::OkStatus();
  c.input(0).dtype() == kQuint8 ? ResizeAs<uint8_t, int32_t, 1 << 7>(c)
                                : ResizeAs<int32_t, int64_t, 1 << 30>(c);
  return absl::OkStatus();
}

// Gives each channel of one image a mean of 0 and a variance of 1. A level is `step` wide.
void Normalize(const uint8_t* levels, int64_t pixels, int64_t channels, float step, float epsilon,
               float* out) {
  std::vector<float> means(channels), factors(channels);
  const auto for_each = [&](auto visit) {
    for (int64_t first = 0; first < pixels * channels; first += channels) {
      for (int64_t i = 0; i < channels; ++i) visit(first + i, i);
    }
  };
  for_each([&](int64_t at, int64_t i) { means[i] += static_cast<float>(levels[at]); });
  for (float& mean : means) mean /= static_cast<float>(pixels);
  for_each([&](int64_t at, int64_t i) {
    out[at] = step * (static_cast<float>(levels[at]) - means[i]);
    factors[i] += out[at] * out[at];
  });
  for (float& factor : factors)
    factor = 1 / std::sqrt(factor / static_cast<float>(pixels) + epsilon);
  for_each([&](int64_t at, int64_t i) { out[at] *= factors[i]; });
}

absl::Status InstanceNorm(KernelContext& c) {
  const Tensor& images = c.input(0);
  const LevelRange input = LevelRange::OfInput(c, 0, 1);
  RETURN_IF_ERROR(input.CheckNotEmpty());
  Scratch normalized(c.buffers());
  RETURN_IF_ERROR(normalized.Allocate(kFloat32, images.shape()));
  const int64_t image_size = images.shape().ElementsFrom(1);
  for (int64_t first = 0; first < images.size(); first += image_size) {
    Normalize(images.data<uint8_t>() + first, images.shape().Elements(1, 3), images.dim(3),
              (input.high - input.low) / 255, c.attr("variance_epsilon").real(),
              normalized->data<float>() + first);
  }

  LevelRange range = {kQuint8, c.attr("given_y_min").real(), c.attr("given_y_max").real()};
  if (!c.attr("output_range_given").boolean() && images.size() > 0) {
    const auto [least, most] = std::ranges::minmax(normalized->flat<float>());
    range = {kQuint8, least, most};
  }
  if (const float least = c.attr("min_separation").real(); range.high - range.low < least)
    range.high = range.low + least;
  MapLevels(images.size(), normalized->data<float>(), c.output(0).data<uint8_t>(), c.workers(),
            Quantizer(range));
  range.SetOutputs(c);
  return absl::OkStatus();
}

}  // namespace

void RegisterQuantizedImageKernels(KernelRegistry& kernels) {
  constexpr std::pair kUnsigned = {kQuint8, kQuint8}, kSigned = {kQint8, kQint8};
  AddQuantizedKernel(kernels, "QuantizedAvgPool", Pool<true>, {kUnsigned, kSigned});
  AddQuantizedKernel(kernels, "QuantizedMaxPool", Pool<false>, {kUnsigned, kSigned});
  AddQuantizedKernel(kernels, "QuantizedResizeBilinear", ResizeBilinear,
                     {kUnsigned, {kQint32, kQint32}});
  AddQuantizedKernel(kernels, "QuantizedInstanceNorm", InstanceNorm, {kUnsigned});
}

}  // namespace runnel
