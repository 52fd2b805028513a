#include "kernels/cpu/contraction/filter_profile.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include "framework/platform/dispatch.h"

namespace runnel {
namespace {

// A weight is negligible below this fraction of its output channel's mean. A tenth of the weights
// at one tap are so in trained ResNets, and a third make a filter sparse.
constexpr float kNegligible = 1.0F / 64;
constexpr int64_t kSparseOneIn = 3;
// Weights are round if they are integers, or need only so many bits below the largest one's first.
constexpr int kRoundBits = 11;

struct Filter {
  const float* Row(int64_t tap, int64_t input) const {
    return weights + (tap * inputs + input) * outputs;
  }

  const float* weights;
  int64_t taps, inputs, outputs;
};

struct LargestOfChannel {
  template <int kVectorBytes>
  RUNNEL_LOOP static float Run(const Filter& filter, int64_t input) {
    // Magnitudes are ordered as their bits are, with NaN above all the others.
    int32_t largest = 0;
    for (int64_t tap = 0; tap < filter.taps; ++tap) {
      for (const float weight : std::span(filter.Row(tap, input), filter.outputs))
        largest = std::max(largest, std::bit_cast<int32_t>(std::abs(weight)));
    }
    return std::bit_cast<float>(largest);
  }
};

// Examines a range of output channels. Each weight is measured against the largest of its input
// channel, since inputs may come in very different units.
class Columns {
 public:
  template <int kVectorBytes>
  RUNNEL_LOOP static bool Run(const Filter& filter, const float* largest, int64_t first,
                              int64_t count, std::atomic<bool>* ignored) {
    Columns columns(filter, largest, first, count);
    columns.Measure();
    return !columns.AnyIsRound() && !columns.AnyIsSparse(ignored);
  }

 private:
  Columns(const Filter& filter, const float* largest, int64_t first, int64_t count)
      : filter_(filter),
        largest_(largest),
        first_(first),
        count_(count),
        peaks_(count),
        floors_(count) {
    for (int64_t input = 0; input < filter.inputs; ++input) {
      if (largest[input] > 0) live_.push_back(input);
    }
  }

  const float* Row(int64_t tap, int64_t input) const { return filter_.Row(tap, input) + first_; }

  RUNNEL_LOOP void Measure() {
    const float share = kNegligible / static_cast<float>(filter_.taps * std::ssize(live_));
    float *const peaks = peaks_.data(), *const floors = floors_.data();
    for (int64_t tap = 0; tap < filter_.taps; ++tap) {
      for (const int64_t input : live_) {
        const float *row = Row(tap, input), factor = share / largest_[input];
        for (int64_t i = 0; i < count_; ++i) {
          const float magnitude = std::abs(row[i]);
          peaks[i] = peaks[i] < magnitude ? magnitude : peaks[i];
          floors[i] += magnitude * factor;
        }
      }
    }
  }

  // The first weight of a trained filter nearly always settles this.
  bool AnyIsRound() const {
    for (int64_t i = 0; i < count_; ++i) {
      if (peaks_[i] == 0) continue;
      const int shift = std::max(kRoundBits - std::ilogb(peaks_[i]), 0);
      bool is_round = true;
      for (int64_t row = 0; is_round && row < filter_.taps * filter_.inputs; ++row) {
        const float units = std::ldexp(Row(0, row)[i], shift);
        is_round = units == std::trunc(units);
      }
      if (is_round) return true;
    }
    return false;
  }

  // Also marks each input channel that one of the outputs all but ignores.
  RUNNEL_LOOP bool AnyIsSparse(std::atomic<bool>* ignored) const {
    std::vector<int32_t> negligible(filter_.taps * count_);
    std::vector<float> totals(count_);
    const float* const floors = floors_.data();
    for (const int64_t input : live_) {
      std::ranges::fill(totals, 0.0F);
      const float factor = 1 / largest_[input];
      for (int64_t tap = 0; tap < filter_.taps; ++tap) {
        const float* row = Row(tap, input);
        int32_t* counts = negligible.data() + tap * count_;
        for (int64_t i = 0; i < count_; ++i) {
          const float excess = std::abs(row[i]) * factor - floors[i];
          counts[i] += excess < 0 ? 1 : 0;
          totals[i] += excess;
        }
      }
      if (std::ranges::count_if(totals, [](float total) { return total < 0; }) > 0)
        ignored[input] = true;
    }
    return std::ranges::max(negligible) * kSparseOneIn >= std::ssize(live_);
  }

  const Filter filter_;
  const float* const largest_;
  const int64_t first_, count_;
  std::vector<int64_t> live_;  // The input channels that have any weight.
  std::vector<float> peaks_, floors_;
};

}  // namespace

void ProfileFilter(const Tensor& filter, float* largest, float* relied_on, Workers& workers) {
  const int64_t inputs = filter.dim(filter.rank() - 2), outputs = filter.shape().back();
  const Filter view = {filter.data<float>(), filter.size() / (inputs * outputs), inputs, outputs};
  const auto largest_of = Vectorized<LargestOfChannel>();
  ParallelFor(workers, inputs, 0.2 * static_cast<double>(view.taps * outputs),
              [&](int64_t begin, int64_t end) {
                for (int64_t input = begin; input < end; ++input)
                  largest[input] = largest_of(view, input);
              });
  std::fill_n(relied_on, inputs, 0.0F);
  if (!std::all_of(largest, largest + inputs, [](float x) { return std::isfinite(x); })) return;

  // Blocks of columns are wide enough to read whole cache lines.
  constexpr int64_t kBlock = 128;
  std::atomic<bool> suits = true;
  std::vector<std::atomic<bool>> ignored(inputs);
  const auto examine = Vectorized<Columns>();
  ParallelFor(
      workers, CeilDiv(outputs, kBlock), 0.5 * static_cast<double>(view.taps * inputs * kBlock),
      [&](int64_t begin, int64_t end) {
        const int64_t first = begin * kBlock, count = std::min(end * kBlock, outputs) - first;
        if (!examine(view, largest, first, count, ignored.data())) suits = false;
      });
  for (int64_t input = 0; suits && input < inputs; ++input)
    relied_on[input] = ignored[input] ? 0 : largest[input];
}

}  // namespace runnel
