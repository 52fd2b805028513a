#ifndef RUNNEL_KERNELS_CPU_IMAGE_POOL_CELLS_H_
#define RUNNEL_KERNELS_CPU_IMAGE_POOL_CELLS_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "framework/execution/kernel.h"
#include "framework/ops/window.h"

namespace runnel {

// The input coordinates that one output coordinate pools.
struct CellSpan {
  // Leaves out the padding.
  static CellSpan Of(const WindowAxis& axis, int64_t at) {
    const int64_t begin = std::max<int64_t>(axis.Start(at), 0);
    return {begin, std::max(begin, std::min(axis.Start(at) + axis.size, axis.input))};
  }
  int64_t size() const { return end - begin; }

  int64_t begin, end;
};

// The boxes of pixels that a pooling op reduces, whether it slides a window or draws borders.
struct PoolCells {
  // Where each of a cell's pixels starts in the images, in row-major order.
  using Pixels = std::span<const int64_t>;

  // Those of the op's Window.
  static PoolCells OfWindow(KernelContext& c);

  // Calls `visit(start, pixels)` for each cell that has pixels, with where it starts in the pooled
  // tensor. The cells of one image are visited in order, by one thread.
  void ForEach(Workers& workers, absl::FunctionRef<void(int64_t, Pixels)> visit) const;

  int64_t batch, channels;
  std::array<int64_t, 3> input;  // Depth, height and width, as are the spans.
  std::array<std::vector<CellSpan>, 3> spans;
};

// The index in `images` of the first greatest value of a cell's channel.
template <typename T>
int64_t FirstMaximum(const T* images, PoolCells::Pixels pixels, int64_t channel) {
  int64_t best = pixels[0];
  T greatest = images[best + channel];
  for (const int64_t pixel : pixels.subspan(1)) {
    const T value = images[pixel + channel];
    best = greatest < value ? pixel : best;
    greatest = std::max(greatest, value);
  }
  return best + channel;
}

// The gradients of max pooling, whose images are input 0, and of average pooling. Both set output
// 0.
void RouteToMaxima(KernelContext& c, const PoolCells& cells, const Tensor& gradient);
void SpreadEvenly(KernelContext& c, const PoolCells& cells, const Tensor& gradient);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_IMAGE_POOL_CELLS_H_
