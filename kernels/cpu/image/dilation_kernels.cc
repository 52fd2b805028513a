#include <algorithm>
#include <vector>

#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/window.h"
#include "kernels/cpu/image/family.h"
#include "kernels/cpu/rounded_float.h"

namespace runnel {

namespace {

// Where a pixel of the input, and the one of the filter that meets it, start.
struct Meeting {
  int64_t input, filter;
};

// Those of one output pixel, without the padding.
void FindMeetings(const Window& window, int64_t channels, int64_t pixel,
                  std::vector<Meeting>& meetings) {
  const WindowAxis &height = window.height(), &width = window.width();
  const int64_t row = pixel / width.output, image = row / height.output;
  meetings.clear();
  for (int64_t i = 0, y = height.Start(row % height.output); i < height.size;
       ++i, y += height.dilation) {
    for (int64_t j = 0, x = width.Start(pixel % width.output); j < width.size;
         ++j, x += width.dilation) {
      if (y < 0 || y >= height.input || x < 0 || x >= width.input) continue;
      meetings.push_back({((image * height.input + y) * width.input + x) * channels,
                          (i * width.size + j) * channels});
    }
  }
}

// Where TensorFlow sends a gradient if no sum exceeds the lowest number. The input's may be -1.
Meeting DefaultMeeting(const Window& window, int64_t channels, int64_t pixel) {
  const WindowAxis &height = window.height(), &width = window.width();
  const int64_t row = pixel / width.output, image = row / height.output,
                y = std::max<int64_t>(height.Start(row % height.output), 0),
                x = std::max<int64_t>(width.Start(pixel % width.output), 0);
  const bool is_inside = y < height.input && x < width.input;
  return {is_inside ? ((image * height.input + y) * width.input + x) * channels : -1, 0};
}

// Sets one output pixel, or adds its gradient to the `winner` member of the greatest meeting.
template <typename T>
void DilatePixel(KernelContext& c, int64_t pixel, std::span<const Meeting> meetings,
                 Meeting fallback, int64_t Meeting::* winner) {
  const T *input = c.input(0).data<T>(), *filter = c.input(1).data<T>();
  T* out = c.output(0).data<T>();
  const int64_t channels = c.input(0).shape().back();
  for (int64_t i = 0; i < channels; ++i) {
    T greatest = LowestOf<T>();
    const Meeting* best = &fallback;
    for (const Meeting& meeting : meetings) {
      const auto sum = static_cast<T>(input[meeting.input + i] + filter[meeting.filter + i]);
      best = sum > greatest ? &meeting : best;
      greatest = sum > greatest ? sum : greatest;
    }
    if (winner == nullptr) {
      out[pixel * channels + i] = greatest;
    } else if (const int64_t to = best->*winner; to >= 0) {
      out[to + i] = static_cast<T>(out[to + i] + c.input(2).data<T>()[pixel * channels + i]);
    }
  }
}

void Dilate(KernelContext& c, int64_t begin, int64_t end, int64_t Meeting::* winner) {
  const auto& window = c.plan<Window>();
  const int64_t channels = c.input(0).shape().back();
  decltype(&DilatePixel<float>) dilate = nullptr;
  const auto choose = [&]<typename T>() { dilate = DilatePixel<T>; };
  VisitType<float, double, RoundedHalf, RoundedBfloat>(c.output_dtype(0), choose);
  VisitIntegerType(c.output_dtype(0), choose);
  std::vector<Meeting> meetings;
  for (int64_t pixel = begin; pixel < end; ++pixel) {
    FindMeetings(window, channels, pixel, meetings);
    dilate(c, pixel, meetings, DefaultMeeting(window, channels, pixel), winner);
  }
}

absl::Status Dilation(KernelContext& c) {
  if (c.output(0).size() == 0) return absl::OkStatus();
  ParallelFor(c.workers(), c.plan<Window>().output_pixels(), static_cast<double>(c.input(1).size()),
              [&](int64_t begin, int64_t end) { Dilate(c, begin, end, nullptr); });
  return absl::OkStatus();
}

template <int64_t Meeting::* kWinner>
absl::Status DilationGradient(KernelContext& c) {
  Clear(c.output(0));
  if (c.output(0).size() > 0) Dilate(c, 0, c.plan<Window>().output_pixels(), kWinner);
  return absl::OkStatus();
}

}  // namespace

void RegisterDilationKernels(KernelRegistry& kernels) {
  kernels.Add("Dilation2D", Dilation);
  kernels.Add("Dilation2DBackpropInput", DilationGradient<&Meeting::input>);
  kernels.Add("Dilation2DBackpropFilter", DilationGradient<&Meeting::filter>);
}

}  // namespace runnel
