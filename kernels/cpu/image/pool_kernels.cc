#include <algorithm>
#include <limits>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/window.h"
#include "framework/platform/dispatch.h"
#include "kernels/cpu/image/family.h"
#include "kernels/cpu/image/pool_cells.h"
#include "kernels/cpu/native_types.h"
#include "kernels/math/binary.h"

namespace runnel {
namespace {

template <typename T, bool kAverages>
struct PoolRows {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const Window& window, int64_t channels, const T* in, T* out,
                              int64_t first_row, int64_t end_row) {
    const auto& [depth, height, width] = window.axes;
    out += first_row * width.output * channels;
    for (int64_t row = first_row; row < end_row; ++row) {
      const int64_t plane = row / height.output, image = plane / depth.output;
      const CellSpan zs = CellSpan::Of(depth, plane % depth.output),
                     ys = CellSpan::Of(height, row % height.output);
      for (int64_t column = 0; column < width.output; ++column, out += channels) {
        const CellSpan xs = CellSpan::Of(width, column);
        std::fill_n(out, channels, kAverages ? T(0) : std::numeric_limits<T>::lowest());
        for (int64_t z = zs.begin; z < zs.end; ++z) {
          for (int64_t y = ys.begin; y < ys.end; ++y) {
            const T* pixel =
                in + (((image * depth.input + z) * height.input + y) * width.input + xs.begin) *
                         channels;
            for (int64_t x = xs.begin; x < xs.end; ++x, pixel += channels) {
              RUNNEL_ELEMENTS_ARE_INDEPENDENT
              for (int64_t i = 0; i < channels; ++i)
                out[i] = kAverages ? out[i] + pixel[i] : binary::Maximum::Apply(out[i], pixel[i]);
            }
          }
        }
        if constexpr (kAverages) {
          const T count = zs.size() * ys.size() * xs.size();
          for (int64_t i = 0; i < channels; ++i) out[i] /= count;
        }
      }
    }
  }
};

template <bool kAverages, typename... Types>
absl::Status Pool(KernelContext& c) {
  const auto& window = c.plan<Window>();
  Tensor& out = c.output(0);
  if (out.size() == 0) return absl::OkStatus();
  const int64_t channels = out.size() / window.output_pixels(), width = window.width().output;
  const double row_cost = static_cast<double>(width) * static_cast<double>(window.taps()) *
                          (2 + 0.08 * static_cast<double>(channels));
  VisitType<Types...>(out.dtype(), [&]<typename T>() {
    const auto loop = Vectorized<PoolRows<T, kAverages>>();
    ParallelFor(c.workers(), window.output_pixels() / width, row_cost,
                [&](int64_t begin, int64_t end) {
                  loop(window, channels, c.input(0).data<T>(), out.data<T>(), begin, end);
                });
  });
  return absl::OkStatus();
}

}  // namespace

void RegisterPoolKernels(KernelRegistry& kernels) {
  for (const char* op : {"MaxPool", "MaxPoolV2", "MaxPool3D"})
    kernels.Add(op, Pool<false, float, double, int32_t, int64_t>, Outputs::kAllocated,
                kNativeTypes);
  for (const char* op : {"AvgPool", "AvgPool3D"})
    kernels.Add(op, Pool<true, float, double>, Outputs::kAllocated, kNativeTypes);
}

}  // namespace runnel
