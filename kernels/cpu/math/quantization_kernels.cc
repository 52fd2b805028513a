#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>

#include "framework/base/errors.h"
#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/axis_plan.h"
#include "framework/platform/dispatch.h"
#include "kernels/cpu/math/family.h"
#include "kernels/cpu/native_types.h"

// An error in the last bit can move a result by a whole step, so all arithmetic here is unfused and
// in TensorFlow's order.
#pragma clang fp contract(off)

namespace runnel {

namespace {

enum class Rounding : uint8_t { kHalfToEven, kHalfUp, kHalfUpAfterDividing };

// The values that the elements of one range are rounded to.
template <typename T>
struct Grid {
  T low = 0, high = 0;
  T step = 1, inverse_step = 1;
  // Levels are counted from `origin`, which lies `origin_level` steps below zero.
  T origin = 0, origin_level = 0;
};

template <typename T>
struct RoundLoop {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(Grid<T> grid, Rounding rounding, const T* x, T* y, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      const T offset = std::max(std::min(x[i], grid.high), grid.low) - grid.origin;
      const T level = (rounding == Rounding::kHalfUpAfterDividing ? offset / grid.step
                                                                  : offset * grid.inverse_step) -
                      grid.origin_level;
      y[i] = (rounding == Rounding::kHalfToEven ? std::rint(level) : std::floor(level + T(0.5))) *
             grid.step;
    }
  }
};

template <typename T>
void RoundChannel(KernelContext& c, int64_t channel, const Grid<T>& grid, Rounding rounding) {
  const auto [outer, channels, inner] = c.plan<AxisPlan>();
  const auto loop = Vectorized<RoundLoop<T>>();
  for (int64_t block = 0; block < outer && inner > 0; ++block) {
    const int64_t first = (block * channels + channel) * inner;
    ParallelFor(c.workers(), inner, 0.3, [&](int64_t begin, int64_t end) {
      loop(grid, rounding, c.input(0).data<T>() + first + begin,
           c.output(0).data<T>() + first + begin, end - begin);
    });
  }
}

// Shifts the range so that zero is one of its levels.
Grid<float> NudgedGrid(const KernelContext& c, float low, float high) {
  if (low == 0 && high == 0) return {};
  const float first = c.attr("narrow_range").boolean() ? 1 : 0;
  const auto last = static_cast<float>((1 << c.attr("num_bits").integer()) - 1);
  Grid<float> grid = {.step = (high - low) / (last - first),
                      .inverse_step = (last - first) / (high - low)};
  const float zero = std::round(std::clamp(first - low / grid.step, first, last));
  grid.origin = grid.low = (first - zero) * grid.step;
  grid.high = (last - zero) * grid.step;
  grid.origin_level = std::floor(-grid.low * grid.inverse_step + 0.5F);
  return grid;
}

absl::Status FakeQuantWithAttrs(KernelContext& c) {
  RoundChannel(c, 0, NudgedGrid(c, c.attr("min").real(), c.attr("max").real()), Rounding::kHalfUp);
  return absl::OkStatus();
}

template <Rounding kRounding>
absl::Status FakeQuantWithInputs(KernelContext& c) {
  for (int64_t i = 0; i < c.input(1).size(); ++i)
    RoundChannel(c, i, NudgedGrid(c, c.input(1).data<float>()[i], c.input(2).data<float>()[i]),
                 kRounding);
  return absl::OkStatus();
}

// The finest grid with levels from `first` to `last` that has zero at level 0 and covers the range.
template <typename T>
Grid<T> CoveringGrid(T first, T last, T low, T high) {
  const auto density = [](T level, T bound) {
    return level * bound > 0 ? level / bound : std::numeric_limits<T>::max();
  };
  if (density(first, low) < density(last, high))
    return {low, last * (low / first), low / first, density(first, low)};
  return {first * (high / last), high, high / last, density(last, high)};
}

template <typename T>
std::pair<T, T> ChannelExtremes(const Tensor& input, const AxisPlan& plan, int64_t channel) {
  T low = std::numeric_limits<T>::infinity(), high = -low;
  for (int64_t block = 0; block < plan.outer; ++block) {
    const T* x = input.data<T>() + (block * plan.length + channel) * plan.inner;
    for (int64_t i = 0; i < plan.inner; ++i) {
      low = std::min(low, x[i]);
      high = std::max(high, x[i]);
    }
  }
  return {low, high};
}

template <typename T>
absl::Status QuantizeAndDequantizeAs(KernelContext& c) {
  const bool is_signed = c.attr("signed_input").boolean(),
             is_given = c.attr("range_given").boolean();
  const int64_t bits = c.num_inputs() == 4 ? c.input(3).IntAt(0) : c.attr("num_bits").integer();
  const int most_bits = is_signed ? 61 : 62;
  if (bits < 1 || bits > most_bits)
    return InvalidArgument("num_bits is %d, outside [1, %d]", bits, most_bits);
  const int64_t last = (int64_t{1} << (is_signed ? bits - 1 : bits)) - 1;
  const int64_t first = !is_signed ? 0 : c.attr("narrow_range").boolean() ? -last : -last - 1;
  const Rounding rounding =
      c.attr("round_mode").text() == "HALF_UP" ? Rounding::kHalfUp : Rounding::kHalfToEven;
  const auto& plan = c.plan<AxisPlan>();
  if (!is_given && c.input(0).size() == 0) return absl::OkStatus();
  for (int64_t i = 0; i < plan.length; ++i) {
    const auto [low, high] = is_given ? std::pair{c.input(1).data<T>()[i], c.input(2).data<T>()[i]}
                                      : ChannelExtremes<T>(c.input(0), plan, i);
    if (is_given && c.input(1).rank() == 0 && !(low <= high))
      return InvalidArgument("input_min %v exceeds input_max %v", low, high);
    Grid<T> grid = CoveringGrid<T>(first, last, low, high);
    if (!is_given) {
      grid.high = std::numeric_limits<T>::infinity();
      grid.low = -grid.high;
    }
    RoundChannel(c, i, grid, rounding);
  }
  return absl::OkStatus();
}

absl::Status QuantizeAndDequantize(KernelContext& c) {
  return c.output_dtype(0) == DataType::kFloat32 ? QuantizeAndDequantizeAs<float>(c)
                                                 : QuantizeAndDequantizeAs<double>(c);
}

}  // namespace

void RegisterQuantizationKernels(KernelRegistry& kernels) {
  kernels.Add("FakeQuantWithMinMaxArgs", FakeQuantWithAttrs);
  kernels.Add("FakeQuantWithMinMaxVars", FakeQuantWithInputs<Rounding::kHalfUpAfterDividing>);
  kernels.Add("FakeQuantWithMinMaxVarsPerChannel", FakeQuantWithInputs<Rounding::kHalfUp>);
  for (const char* op :
       {"QuantizeAndDequantizeV2", "QuantizeAndDequantizeV3", "QuantizeAndDequantizeV4"})
    kernels.Add(op, QuantizeAndDequantize, Outputs::kAllocated, kNativeTypes);
}

}  // namespace runnel
