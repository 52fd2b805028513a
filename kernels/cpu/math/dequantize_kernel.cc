#include "kernels/cpu/math/dequantize_kernel.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "framework/ops/axis_plan.h"
#include "framework/parallel.h"

namespace runnel {
namespace {

// A level stands for (level + shift) * step + origin.
struct Levels {
  float shift = 0, step = 0, origin = 0;
};

// The arithmetic is in TensorFlow's order, so that the weights that it gives are the same.
template <typename T>
Levels LevelsOf(const std::string& mode, bool is_narrow, float low, float high) {
  constexpr T kFirst = std::numeric_limits<T>::min();
  constexpr auto kLowest = static_cast<float>(kFirst),
                 kHighest = static_cast<float>(std::numeric_limits<T>::max());
  if (mode == "MIN_COMBINED") return {-kLowest, (high - low) / (kHighest - kLowest), low};
  if (mode == "SCALED") {
    if constexpr (kFirst == 0) return {.step = high / kHighest};
    return {.step =
                std::max(low / static_cast<float>(kFirst + (is_narrow ? 1 : 0)), high / kHighest)};
  }
  // MIN_FIRST moves the range so that zero is one of its levels.
  const auto step = static_cast<float>((high - low) / (std::ldexp(1.0, 8 * sizeof(T)) - 1));
  const float first = low == high ? low : std::round(low / step) * step;
  return {.step = step, .origin = first - kLowest * step};
}

template <typename T>
void DequantizeAs(KernelContext& c) {
  const AxisPlan plan = c.plan<AxisPlan>();
  const T* const in = c.input(0).data<T>();
  float* const out = c.output(0).data<float>();
  for (int64_t range = 0; range < plan.length; ++range) {
    const Levels levels =
        LevelsOf<T>(c.attr("mode").text(), c.attr("narrow_range").boolean(),
                    c.input(1).data<float>()[range], c.input(2).data<float>()[range]);
    for (int64_t block = 0; block < plan.outer; ++block) {
      const int64_t first = (block * plan.length + range) * plan.inner;
      ParallelFor(c.workers(), plan.inner, 0.3, [&](int64_t begin, int64_t end) {
        std::transform(
            in + first + begin, in + first + end, out + first + begin, [levels](T level) {
              return (static_cast<float>(level) + levels.shift) * levels.step + levels.origin;
            });
      });
    }
  }
}

absl::Status Dequantize(KernelContext& c) {
  if (c.input(0).size() == 0) return absl::OkStatus();
  VisitType<int8_t, uint8_t, int16_t, uint16_t, int32_t>(LevelType(c.input(0).dtype()),
                                                         [&]<typename T>() { DequantizeAs<T>(c); });
  return absl::OkStatus();
}

}  // namespace

void RegisterDequantizeKernel(KernelRegistry& kernels) {
  // The shape function refuses any output but float32, with TensorFlow's status code.
  kernels.Add("Dequantize", Dequantize, Outputs::kAllocated, kQuantizedTypes | kFloatTypes);
}

}  // namespace runnel
