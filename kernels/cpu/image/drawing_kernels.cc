#include <algorithm>
#include <cstdint>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/image/family.h"
#include "kernels/math/convert.h"

namespace runnel {
namespace {

// The colours that the boxes take in turn, one a row.
Tensor Palette(const KernelContext& c, int64_t channels) {
  if (c.num_inputs() > 2 && c.input(2).size() > 0) return c.input(2);
  static constexpr float kWhite = 1;
  static constexpr float kColors[][4] = {
      {1, 1, 0, 1},     {0, 0, 1, 1},   {1, 0, 0, 1},   {0, 1, 0, 1}, {0.5, 0, 0.5, 1},
      {0.5, 0.5, 0, 1}, {0.5, 0, 0, 1}, {0, 0, 0.5, 1}, {0, 1, 1, 1}, {1, 0, 1, 1}};
  return channels == 1 ? Tensor::Borrow(DataType::kFloat32, {1, 1}, &kWhite)
                       : Tensor::Borrow(DataType::kFloat32, {std::ssize(kColors), 4}, kColors);
}

// Paints the part of a rectangle, edges included, that is inside the image.
void Paint(int64_t top, int64_t left, int64_t bottom, int64_t right, const float* color,
           Tensor& image) {
  const int64_t height = image.dim(0), width = image.dim(1), channels = image.dim(2);
  for (int64_t y = std::max<int64_t>(top, 0); y <= std::min(bottom, height - 1); ++y) {
    for (int64_t x = std::max<int64_t>(left, 0); x <= std::min(right, width - 1); ++x)
      std::copy_n(color, channels, image.data<float>() + (y * width + x) * channels);
  }
}

void DrawBox(const float* box, const float* color, Tensor image) {
  const auto side = [&](int i) {
    return math::Convert<int64_t>(box[i] * static_cast<float>(image.dim(i % 2) - 1));
  };
  const int64_t top = side(0), left = side(1), bottom = side(2), right = side(3);
  if (top > bottom || left > right) return;
  for (const int64_t y : {top, bottom}) Paint(y, left, y, right, color, image);
  for (const int64_t x : {left, right}) Paint(top, x, bottom, x, color, image);
}

absl::Status DrawBoxes(KernelContext& c) {
  ASSIGN_OR_RETURN(c.output(0), c.TakeWritableInput(0));
  const Tensor &boxes = c.input(1), palette = Palette(c, c.output(0).dim(3));
  for (int64_t i = 0; i < boxes.size() / 4; ++i) {
    const int64_t color = i % boxes.dim(1) % palette.dim(0);
    DrawBox(boxes.data<float>() + 4 * i, palette.data<float>() + color * palette.dim(1),
            c.output(0).Row(i / boxes.dim(1)));
  }
  return absl::OkStatus();
}

}  // namespace

void RegisterDrawingKernels(KernelRegistry& kernels) {
  for (const char* op : {"DrawBoundingBoxes", "DrawBoundingBoxesV2"})
    kernels.Add(op, DrawBoxes, Outputs::kSetByKernel, {DataType::kFloat32});
}

}  // namespace runnel
