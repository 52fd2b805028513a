#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_OUTPUT_STAGE_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_OUTPUT_STAGE_H_

#include <cstdint>
#include <limits>

#include "framework/data_type.h"
#include "framework/ops/epilogue_ops.h"
#include "kernels/cpu/simd/dispatch.h"
#include "kernels/cpu/simd/unary_loops.h"

namespace runnel {

// An epilogue's activation, as inner loops apply it: a clamp while the values are in registers,
// or else a second loop while they are in the cache.
struct OutputStage {
  static OutputStage Of(const Epilogue& epilogue, DataType dtype);

  // NaN compares false, and so comes through. `V` is a vector of `T`, or `T` itself.
  template <typename T, typename V>
  RUNNEL_LOOP V Clamp(V x) const {
    if constexpr (std::is_floating_point_v<T>) {
      const V lows = V{} + T(low), highs = V{} + T(high);
      x = lows > x ? lows : x;
      x = highs < x ? highs : x;
    }
    return x;
  }

  void Finish(void* values, int64_t count) const {
    if (activation.run != nullptr) activation.run(values, values, count, alpha);
  }

  float low = -std::numeric_limits<float>::infinity();
  float high = std::numeric_limits<float>::infinity();
  UnaryLoop activation = {};
  float alpha = 0;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_OUTPUT_STAGE_H_
