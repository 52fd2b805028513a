#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_OUTPUT_STAGE_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_OUTPUT_STAGE_H_

#include <cstdint>
#include <limits>

#include "framework/ops/epilogue_ops.h"
#include "framework/platform/dispatch.h"
#include "framework/tensor/data_type.h"
#include "framework/tensor/tensor.h"
#include "kernels/cpu/simd/unary_loops.h"

namespace runnel {

// An epilogue's normalization and activation, as inner loops apply them. The activation is a clamp
// while the values are in registers, or else a second loop while they are in the cache.
struct OutputStage {
  static OutputStage Of(const Epilogue& epilogue, DataType dtype);

  // The stage for one run, whose channels start at `first_channel` of `rows`, which may be null.
  OutputStage With(const Tensor* rows, int64_t first_channel = 0) const;

  // `values[i][j]` is the j-th vector of channels from `channel` on, in any row i.
  template <typename T, typename V, int kRows, int kVectors>
  RUNNEL_LOOP void Normalize(V (&values)[kRows][kVectors], int64_t channel) const {
    if constexpr (std::is_floating_point_v<T>) {
      if (normalization == nullptr) return;
      const T* first = static_cast<const T*>(normalization) + channel;
      divides ? NormalizeFrom<true>(values, first) : NormalizeFrom<false>(values, first);
    }
  }
  template <typename T, typename V>
  RUNNEL_LOOP V Normalized(V value, int64_t channel) const {
    V values[1][1] = {{value}};
    Normalize<T>(values, channel);
    return values[0][0];
  }

  template <bool kDivides, typename T, typename V, int kRows, int kVectors>
  RUNNEL_LOOP void NormalizeFrom(V (&values)[kRows][kVectors], const T* first) const {
    // A fused multiply-add would round once where the graph rounds twice.
#pragma clang fp contract(off)
#pragma clang loop unroll(full)
    for (int j = 0; j < kVectors; ++j, first += sizeof(V) / sizeof(T)) {
      const V mean = LoadVector<sizeof(V)>(first + Epilogue::kMeanRow * channels),
              scale = LoadVector<sizeof(V)>(first + Epilogue::kScaleRow * channels),
              offset = LoadVector<sizeof(V)>(first + Epilogue::kOffsetRow * channels);
#pragma clang loop unroll(full)
      for (int i = 0; i < kRows; ++i) {
        const V centred = values[i][j] - mean;
        values[i][j] = (kDivides ? centred / scale : centred * scale) + offset;
      }
    }
  }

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
  bool divides = false;
  const void* normalization = nullptr;
  int64_t channels = 0;  // The length of the normalization's rows.
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_OUTPUT_STAGE_H_
