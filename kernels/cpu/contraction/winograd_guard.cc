#include "kernels/cpu/contraction/winograd_guard.h"

#include <algorithm>
#include <atomic>
#include <span>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "framework/base/errors.h"
#include "framework/platform/dispatch.h"
#include "kernels/cpu/contraction/filter_profile.h"

namespace runnel {
namespace {

using Level = WinogradGuard::Level;

// The most that the root of a pixel's energy may be of a window's mass. It is about 0.03 where all
// pixels are alike. At this ratio the error is still under 1e-5 of the terms' magnitudes, and the
// window has several terms of some size, whose weights are unlikely all to be small.
constexpr float kMostRatio = 0.5F;

// Terms are magnified, so that their squares underflow only below 1e-26. They then overflow above
// 1e12, as does an input near the largest float whatever its weights, which keeps the transforms
// finite.
constexpr float kMagnification = 0x1p24F, kLeastFactor = 0x1p-50F;

template <int kBytes>
RUNNEL_LOOP float SumOfLanes(Vector<float, kBytes> lanes) {
  if constexpr (kBytes == sizeof(float)) {
    return lanes[0];
  } else {
    Vector<float, kBytes / 2> halves[2];
    __builtin_memcpy(halves, &lanes, kBytes);
    return SumOfLanes<kBytes / 2>(halves[0] + halves[1]);
  }
}

// Returns whether all the levels are finite. The channels are a multiple of the vector's.
struct MeasurePixels {
  template <int kBytes>
  RUNNEL_LOOP static bool Run(const float* pixel, int64_t count, int64_t channels,
                              const float* profile, Level* levels) {
    using V = Vector<float, kBytes>;
    float poison = 0;  // It stays zero unless a level is infinite or NaN.
    for (int64_t i = 0; i < count; ++i, pixel += channels) {
      V energy = {}, mass = {};
      for (int64_t c = 0; c < channels; c += kBytes / sizeof(float)) {
        const V magnitude = __builtin_elementwise_abs(LoadVector<kBytes>(pixel + c)),
                term = magnitude * LoadVector<kBytes>(profile + c);
        energy += term * term;
        mass += magnitude * LoadVector<kBytes>(profile + channels + c);
      }
      levels[i] = {SumOfLanes<kBytes>(energy), SumOfLanes<kBytes>(mass)};
      poison += levels[i].energy * 0.0F;
    }
    return poison == 0;
  }
};

}  // namespace

WinogradGuard::WinogradGuard(const ConvolutionPlan& plan, int tile_size,
                             const std::shared_ptr<Weight>& filter)
    : window_(plan.window),
      channels_(plan.in_channels),
      tile_size_(tile_size),
      tile_rows_(CeilDiv(window_.height().output, tile_size)),
      rows_(tile_rows_ * tile_size + 2),
      columns_(RoundUp(window_.width().output, tile_size) + 2),
      profile_(filter, absl::StrCat("winograd profile of ", channels_, "x", plan.out_channels),
               DataType::kFloat32, 2 * channels_),
      measure_(Vectorized<MeasurePixels>()) {}

absl::StatusOr<bool> WinogradGuard::Screen(const ContractionOperands& operands,
                                           std::vector<int64_t>& unsafe, Workers& workers,
                                           BufferPool& buffers) {
  Scratch unused(buffers), grid(buffers);
  ASSIGN_OR_RETURN(const Tensor* profile,
                   profile_.Get(*operands.weights, unused, [&](const Tensor& filter, Tensor& to) {
                     ProfileFilter(filter, to.data<float>(), to.data<float>() + channels_, workers);
                     for (float& factor : to.flat<float>()) factor *= kMagnification;
                     for (float& factor : to.flat<float>().first(channels_))
                       factor = std::max(factor, kLeastFactor);
                     return absl::OkStatus();
                   }));
  if (std::ranges::max(profile->flat<float>().last(channels_)) == 0) return false;

  RETURN_IF_ERROR(grid.Allocate(DataType::kFloat32, {window_.batch, rows_, columns_, 2}));
  Level* const levels = grid->data<Level>();
  std::atomic<bool> finite = true;
  ParallelFor(workers, window_.batch * rows_, 0.1 * static_cast<double>(columns_ * channels_),
              [&](int64_t begin, int64_t end) {
                for (int64_t row = begin; row < end; ++row) {
                  if (!MeasureRow(operands.input->data<float>(), profile->data<float>(), row,
                                  levels + row * columns_))
                    finite = false;
                }
              });
  if (!finite) return false;

  absl::Mutex mutex;
  ParallelFor(workers, window_.batch * tile_rows_, 3.0 * static_cast<double>(columns_ * tile_size_),
              [&](int64_t begin, int64_t end) {
                std::vector<int64_t> found;
                for (int64_t row = begin; row < end; ++row) JudgeTiles(levels, row, found);
                if (found.empty()) return;
                const absl::MutexLock lock(mutex);
                unsafe.insert(unsafe.end(), found.begin(), found.end());
              });
  return 2 * std::ssize(unsafe) < window_.output_pixels();
}

bool WinogradGuard::MeasureRow(const float* input, const float* profile, int64_t row,
                               Level* levels) const {
  const WindowAxis &height = window_.height(), &width = window_.width();
  std::fill_n(levels, columns_, Level{});
  const int64_t y = height.Start(row % rows_),
                count = std::min(width.input, columns_ - width.pad_before);
  if (y < 0 || y >= height.input || count <= 0) return true;
  return measure_(input + (row / rows_ * height.input + y) * width.input * channels_, count,
                  channels_, profile, levels + width.pad_before);
}

void WinogradGuard::JudgeTiles(const Level* levels, int64_t tile_row,
                               std::vector<int64_t>& unsafe) const {
  const int64_t height = window_.height().output, width = window_.width().output,
                image = tile_row / tile_rows_, top = tile_row % tile_rows_ * tile_size_;
  const auto at = [&](int64_t y, int64_t x) { return levels + (image * rows_ + y) * columns_ + x; };
  for (int64_t left = 0; left < width; left += tile_size_) {
    float energy = 0;
    for (int64_t y = top; y < top + tile_size_ + 2; ++y) {
      float of_row = 0;
      for (const Level& level : std::span(at(y, left), tile_size_ + 2))
        of_row = std::max(of_row, level.energy);
      energy = std::max(energy, of_row);
    }
    for (int64_t y = top; y < std::min(top + tile_size_, height); ++y) {
      const auto column = [&](int64_t x) {
        return at(y, x)->mass + at(y + 1, x)->mass + at(y + 2, x)->mass;
      };
      float first = column(left), second = column(left + 1);
      for (int64_t x = left; x < std::min(left + tile_size_, width); ++x) {
        const float third = column(x + 2), most = kMostRatio * (first + second + third);
        if (energy > most * most) unsafe.push_back((image * height + y) * width + x);
        first = second, second = third;
      }
    }
  }
}

}  // namespace runnel
