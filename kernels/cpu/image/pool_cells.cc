#include "kernels/cpu/image/pool_cells.h"

#include "framework/base/parallel.h"
#include "kernels/cpu/native_types.h"

namespace runnel {

PoolCells PoolCells::OfWindow(KernelContext& c) {
  const auto& window = c.plan<Window>();
  PoolCells cells = {window.batch, c.output(0).shape().back(), {}, {}};
  if (c.output(0).size() == 0) return cells;
  for (int i = 0; i < 3; ++i) {
    cells.input[i] = window.axes[i].input;
    for (int64_t at = 0; at < window.axes[i].output; ++at)
      cells.spans[i].push_back(CellSpan::Of(window.axes[i], at));
  }
  return cells;
}

void PoolCells::ForEach(Workers& workers, absl::FunctionRef<void(int64_t, Pixels)> visit) const {
  const int64_t pooled_size =
      std::ssize(spans[0]) * std::ssize(spans[1]) * std::ssize(spans[2]) * channels;
  if (pooled_size == 0) return;
  ParallelFor(workers, batch, 4.0 * static_cast<double>(pooled_size),
              [&](int64_t begin, int64_t end) {
                std::vector<int64_t> pixels;
                int64_t start = begin * pooled_size;
                const auto visit_cell = [&](int64_t image, CellSpan zs, CellSpan ys, CellSpan xs) {
                  pixels.clear();
                  for (int64_t z = zs.begin; z < zs.end; ++z) {
                    for (int64_t y = ys.begin; y < ys.end; ++y) {
                      const int64_t row = ((image * input[0] + z) * input[1] + y) * input[2];
                      for (int64_t x = xs.begin; x < xs.end; ++x)
                        pixels.push_back((row + x) * channels);
                    }
                  }
                  if (!pixels.empty()) visit(start, pixels);
                  start += channels;
                };
                for (int64_t image = begin; image < end; ++image) {
                  for (const CellSpan zs : spans[0]) {
                    for (const CellSpan ys : spans[1]) {
                      for (const CellSpan xs : spans[2]) visit_cell(image, zs, ys, xs);
                    }
                  }
                }
              });
}

void RouteToMaxima(KernelContext& c, const PoolCells& cells, const Tensor& gradient) {
  Clear(c.output(0));
  VisitNativeType(gradient.dtype(), [&]<typename T>() {
    const T *images = c.input(0).data<T>(), *from = gradient.data<T>();
    T* to = c.output(0).data<T>();
    cells.ForEach(c.workers(), [&](int64_t start, PoolCells::Pixels pixels) {
      for (int64_t i = 0; i < cells.channels; ++i)
        to[FirstMaximum(images, pixels, i)] += from[start + i];
    });
  });
}

void SpreadEvenly(KernelContext& c, const PoolCells& cells, const Tensor& gradient) {
  Clear(c.output(0));
  VisitType<float, double>(gradient.dtype(), [&]<typename T>() {
    const T* from = gradient.data<T>();
    T* to = c.output(0).data<T>();
    cells.ForEach(c.workers(), [&](int64_t start, PoolCells::Pixels pixels) {
      const auto count = static_cast<T>(pixels.size());
      for (const int64_t pixel : pixels) {
        for (int64_t i = 0; i < cells.channels; ++i) to[pixel + i] += from[start + i] / count;
      }
    });
  });
}

}  // namespace runnel
