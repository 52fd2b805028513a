#include <algorithm>
#include <cstring>

#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/window.h"
#include "kernels/cpu/image/family.h"

namespace runnel {

namespace {

bool IsInside(const WindowAxis& axis, int64_t at) { return at >= 0 && at < axis.input; }

// Copies the taps of one window from one row of the image, whose pixels have `pixel` bytes.
void CopyTaps(const WindowAxis& width, int64_t first, int64_t pixel, const char* row, char* out) {
  if (width.dilation == 1 && first >= 0 && first + width.size <= width.input) {
    std::memcpy(out, row + first * pixel, width.size * pixel);
    return;
  }
  for (int64_t tap = 0, x = first; tap < width.size; ++tap, x += width.dilation, out += pixel)
    IsInside(width, x) ? std::memcpy(out, row + x * pixel, pixel) : std::memset(out, 0, pixel);
}

// Fills one row of patches.
void ExtractRow(const Window& window, int64_t pixel, const char* in, int64_t row, char* out) {
  const auto& [depth, height, width] = window.axes;
  const int64_t plane = row / height.output, image = plane / depth.output,
                front = depth.Start(plane % depth.output), top = height.Start(row % height.output);
  for (int64_t column = 0; column < width.output; ++column) {
    for (int64_t z = front; z < front + depth.extent(); z += depth.dilation) {
      for (int64_t y = top; y < top + height.extent(); y += height.dilation) {
        if (IsInside(depth, z) && IsInside(height, y)) {
          const int64_t line = (image * depth.input + z) * height.input + y;
          CopyTaps(width, width.Start(column), pixel, in + line * width.input * pixel, out);
        } else {
          std::memset(out, 0, width.size * pixel);
        }
        out += width.size * pixel;
      }
    }
  }
}

absl::Status ExtractPatches(KernelContext& c) {
  const auto& window = c.plan<Window>();
  const Tensor& in = c.input(0);
  if (c.output(0).size() == 0) return absl::OkStatus();
  const int64_t pixel = in.shape().back() * static_cast<int64_t>(ElementSize(in.dtype())),
                row_bytes = window.width().output * window.taps() * pixel;
  ParallelFor(c.workers(), window.output_pixels() / window.width().output,
              0.2 * static_cast<double>(row_bytes), [&](int64_t begin, int64_t end) {
                for (int64_t row = begin; row < end; ++row)
                  ExtractRow(window, pixel, in.data<char>(), row,
                             c.output(0).data<char>() + row * row_bytes);
              });
  return absl::OkStatus();
}

}  // namespace

void RegisterPatchKernels(KernelRegistry& kernels) {
  for (const char* op : {"ExtractImagePatches", "ExtractVolumePatches"})
    kernels.Add(op, ExtractPatches);
}

}  // namespace runnel
