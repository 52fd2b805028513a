#ifndef RUNNEL_KERNELS_CPU_QUANTIZED_LEVEL_LOOPS_H_
#define RUNNEL_KERNELS_CPU_QUANTIZED_LEVEL_LOOPS_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string_view>

#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/axis_plan.h"

namespace runnel {

// A fused multiply-add would round otherwise than TensorFlow does, in any file that has this
// header.
#pragma STDC FP_CONTRACT OFF

// Takes the nodes that have one of these pairs of dtypes for their first input and first output,
// and whose quantized inputs are all alike.
void AddQuantizedKernel(KernelRegistry& kernels, std::string_view op, KernelFunction function,
                        std::initializer_list<std::pair<DataType, DataType>> types);

// Truncates. What is NaN or out of range gives the lowest value, as on x86.
template <typename Integer, typename Float>
Integer Truncate(Float x) {
  constexpr auto kLowest = static_cast<Float>(std::numeric_limits<Integer>::min());
  return static_cast<Integer>(x >= kLowest && x < -kLowest ? x : kLowest);
}

// As std::round, in a form that vectorizes.
inline float RoundAway(float x) {
  constexpr float kBelowHalf = 0.49999997F, kAllWhole = 0x1p23F;
  const auto rounded = static_cast<float>(Truncate<int32_t>(x + std::copysign(kBelowHalf, x)));
  return std::abs(x) < kAllWhole ? rounded : x;
}

// TensorFlow converts a qint32 to any other type by way of a float, which keeps 24 of its bits.
inline int64_t ByWayOfFloat(int64_t level) {
  return static_cast<int64_t>(static_cast<float>(level));
}

inline int32_t WrappingAdd(int64_t a, int64_t b) { return static_cast<int32_t>(a + b); }

// Sets `out[i] = map(in[i], channel)`, where the channel is the index along the plan's axis.
template <typename In, typename Out, typename Map>
void MapByChannel(const AxisPlan& plan, const In* in, Out* out, Workers& workers, Map map) {
  const auto [outer, length, inner] = plan;
  ParallelFor(workers, outer * length * inner, 1.0, [=](int64_t begin, int64_t end) {
    const bool channels_last = inner == 1 && length > 1;
    for (int64_t run = 0; begin < end; begin += run) {
      const int64_t channel = begin / inner % length;
      run = std::min(channels_last ? length - channel : inner - begin % inner, end - begin);
      // The copy is local, so a store to `to` cannot change what it has captured.
      const Map local = map;
      const In* const from = in + begin;
      Out* const to = out + begin;
      if (channels_last) {
        for (int64_t i = 0; i < run; ++i) to[i] = static_cast<Out>(local(from[i], channel + i));
      } else {
        for (int64_t i = 0; i < run; ++i) to[i] = static_cast<Out>(local(from[i], channel));
      }
    }
  });
}

template <typename In, typename Out, typename Map>
void MapLevels(int64_t size, const In* in, Out* out, Workers& workers, Map map) {
  MapByChannel({1, 1, size}, in, out, workers, [map](In x, int64_t /*channel*/) { return map(x); });
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_QUANTIZED_LEVEL_LOOPS_H_
