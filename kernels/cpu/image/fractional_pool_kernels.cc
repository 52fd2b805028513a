#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/image/family.h"
#include "kernels/cpu/image/pool_cells.h"
#include "kernels/cpu/native_types.h"
#include "kernels/cpu/random/philox.h"

namespace runnel {

namespace {

// Both ways of drawing borders cut `length` into cells whose sizes differ by at most 1. They fill
// all but the first border, and return how many words they have drawn.

// Evenly spaced borders with a random phase, small enough to suit the first cell and the last.
int64_t DrawPhasedBorders(PhiloxWords random, int64_t length, std::span<int64_t> borders) {
  const int64_t cells = std::ssize(borders) - 1, least = length / cells;
  const double step = static_cast<double>(length) / static_cast<double>(cells),
               first_limit = static_cast<double>(least + 2) / step - 1,
               last_limit =
                   static_cast<double>(length + 1 - least) / step - static_cast<double>(cells - 1),
               phase = random.NextDouble() * std::min(first_limit, last_limit);
  for (int64_t i = 1; i < cells; ++i)
    borders[i] = static_cast<int64_t>(std::ceil(step * (static_cast<double>(i) + phase))) - 1;
  borders[cells] = length;
  return 2;
}

int64_t DrawShuffledBorders(PhiloxWords random, int64_t length, std::span<int64_t> borders) {
  const std::span<int64_t> sizes = borders.subspan(1);
  const int64_t cells = std::ssize(sizes);
  for (int64_t i = 0; i < cells; ++i) sizes[i] = length / cells + (i < length % cells ? 1 : 0);
  for (int64_t i = 0; i < cells; ++i) std::swap(sizes[i], sizes[i + random.Next() % (cells - i)]);
  std::partial_sum(sizes.begin(), sizes.end(), sizes.begin());
  return cells;
}

void DrawBorders(KernelContext& c) {
  Philox stream = c.attr("deterministic").boolean()
                      ? Philox::OfSeeds(c.attr("seed").integer(), c.attr("seed2").integer())
                      : Philox::OfSeeds(std::random_device()(), 0);
  const auto draw = c.attr("pseudo_random").boolean() ? DrawPhasedBorders : DrawShuffledBorders;
  for (const int axis : {1, 2}) {
    const std::span<int64_t> borders = c.output(axis).flat<int64_t>();
    borders[0] = 0;
    stream = stream.After(CeilDiv(draw(PhiloxWords(stream), c.input(0).dim(axis), borders), 4));
  }
}

absl::StatusOr<PoolCells> CellsBetween(KernelContext& c, const Tensor& images, const Tensor& pooled,
                                       const Tensor& rows, const Tensor& columns) {
  PoolCells cells = {images.dim(0), images.dim(3), {1, images.dim(1), images.dim(2)}, {}};
  cells.spans[0].push_back({0, 1});
  const int64_t overlap = c.attr("overlapping").boolean() ? 1 : 0;
  for (const int axis : {1, 2}) {
    const int64_t* borders = (axis == 1 ? rows : columns).data<int64_t>();
    for (int64_t i = 0; i < pooled.dim(axis); ++i) {
      if (borders[i] < 0 || borders[i + 1] < 0)
        return InvalidArgument("the pooling sequence of axis %d has a negative value", axis);
      const int64_t end = std::min(borders[i + 1], images.dim(axis) - overlap) + overlap;
      cells.spans[axis].push_back({borders[i], end});
    }
  }
  return cells;
}

template <bool kAverages, typename T>
T Pooled(const T* channel, PoolCells::Pixels pixels) {
  T result = kAverages ? T(0) : std::numeric_limits<T>::lowest();
  for (const int64_t pixel : pixels)
    result = kAverages ? result + channel[pixel] : std::max(result, channel[pixel]);
  return kAverages ? result / static_cast<T>(pixels.size()) : result;
}

template <bool kAverages>
absl::Status FractionalPool(KernelContext& c) {
  DrawBorders(c);
  ASSIGN_OR_RETURN(const PoolCells cells,
                   CellsBetween(c, c.input(0), c.output(0), c.output(1), c.output(2)));
  VisitNativeType(c.output_dtype(0), [&]<typename T>() {
    cells.ForEach(c.workers(), [&](int64_t start, PoolCells::Pixels pixels) {
      for (int64_t i = 0; i < cells.channels; ++i)
        c.output(0).data<T>()[start + i] = Pooled<kAverages>(c.input(0).data<T>() + i, pixels);
    });
  });
  return absl::OkStatus();
}

absl::Status MaxGradient(KernelContext& c) {
  ASSIGN_OR_RETURN(const PoolCells cells,
                   CellsBetween(c, c.input(0), c.input(1), c.input(3), c.input(4)));
  std::atomic<int64_t> confirmed = 0;
  VisitNativeType(c.output_dtype(0), [&]<typename T>() {
    const T *images = c.input(0).data<T>(), *maxima = c.input(1).data<T>();
    cells.ForEach(c.workers(), [&](int64_t start, PoolCells::Pixels pixels) {
      int64_t i = 0;
      while (i < cells.channels && images[FirstMaximum(images, pixels, i)] == maxima[start + i])
        ++i;
      confirmed += i;
    });
  });
  if (confirmed != c.input(1).size() || confirmed == 0)
    return InvalidArgument("orig_output is not what these pooling sequences make of orig_input");
  RouteToMaxima(c, cells, c.input(2));
  return absl::OkStatus();
}

absl::Status AverageGradient(KernelContext& c) {
  ASSIGN_OR_RETURN(const PoolCells cells,
                   CellsBetween(c, c.output(0), c.input(1), c.input(2), c.input(3)));
  SpreadEvenly(c, cells, c.input(1));
  return absl::OkStatus();
}

}  // namespace

void RegisterFractionalPoolKernels(KernelRegistry& kernels) {
  kernels.Add("FractionalMaxPool", FractionalPool<false>, Outputs::kAllocated, kNativeTypes);
  kernels.Add("FractionalAvgPool", FractionalPool<true>, Outputs::kAllocated, kNativeTypes);
  kernels.Add("FractionalMaxPoolGrad", MaxGradient, Outputs::kAllocated, kNativeTypes);
  kernels.Add("FractionalAvgPoolGrad", AverageGradient, Outputs::kAllocated,
              {DataType::kFloat64, DataType::kInt64});
}

}  // namespace runnel
