#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_WIDEN_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_WIDEN_H_

#include <cstdint>
#include <type_traits>

#include "framework/platform/dispatch.h"
#include "framework/tensor/data_type.h"

namespace runnel {

// The steps of a Dequantization, with a number for each column of a matrix of integers.
struct ColumnSteps {
  const float *zero_points = nullptr, *scales = nullptr, *offsets = nullptr;
};

// The bits of the two 16-bit floats, as types that can select a loop.
enum class Float16Bits : uint16_t {};
enum class Bfloat16Bits : uint16_t {};

// Calls `visit.template operator()<Stored>()` for a dtype of kNarrowWeightTypes.
template <typename Visitor>
void VisitNarrowType(DataType dtype, Visitor visit) {
  if (dtype == DataType::kFloat16) visit.template operator()<Float16Bits>();
  if (dtype == DataType::kBfloat16) visit.template operator()<Bfloat16Bits>();
  VisitType<int8_t, uint8_t>(LevelType(dtype), visit);
}

// SSE2 has no instruction for this. It must not pass through a denormal float32, which would be
// taken for zero.
RUNNEL_LOOP Vector<float, 16> WidenFloat16(Vector<uint32_t, 16> bits) {
  using Floats = Vector<float, 16>;
  using Bits = Vector<uint32_t, 16>;
  constexpr uint32_t kExponent = 0x7C00, kBiasGap = uint32_t{127 - 15} << 23;
  const Bits magnitude = bits & 0x7FFF, exponent = bits & kExponent;
  const Floats subnormal = __builtin_convertvector(magnitude, Floats) * 0x1p-24F;
  const Bits normal = (magnitude << 13) + kBiasGap;
  const Bits wide = exponent == 0           ? __builtin_bit_cast(Bits, subnormal)
                    : exponent == kExponent ? normal + kBiasGap
                                            : normal;
  return __builtin_bit_cast(Floats, wide | (bits & 0x8000) << 16);
}

// Loads one vector of weights as T. If they are integers that stand for floats, `steps` are those
// of their columns.
template <typename T, int kBytes, typename Stored>
RUNNEL_LOOP Vector<T, kBytes> LoadWidened(const Stored* from, const ColumnSteps& steps,
                                          int64_t column) {
  using Wide = Vector<T, kBytes>;
  constexpr int kStoredBytes = kBytes / sizeof(T) * sizeof(Stored);
  if constexpr (std::is_same_v<Stored, T>) {
    return LoadVector<kBytes>(from);
  } else if constexpr (std::is_integral_v<Stored>) {
    // A fused multiply-add would round once where the graph rounds twice.
#pragma clang fp contract(off)
    const auto levels =
        __builtin_convertvector(LoadVector<kStoredBytes>(from), Vector<int32_t, kBytes>);
    return (__builtin_convertvector(levels, Wide) -
            LoadVector<kBytes>(steps.zero_points + column)) *
               LoadVector<kBytes>(steps.scales + column) +
           LoadVector<kBytes>(steps.offsets + column);
  } else {
    const auto halves = LoadVector<kStoredBytes>(reinterpret_cast<const uint16_t*>(from));
    const auto bits = __builtin_convertvector(halves, Vector<uint32_t, kBytes>);
    if constexpr (std::is_same_v<Stored, Bfloat16Bits>) {
      return __builtin_bit_cast(Wide, bits << 16);
    } else if constexpr (IsSse2(kBytes)) {
      return WidenFloat16(bits);
    } else {
      return __builtin_convertvector(__builtin_bit_cast(Vector<_Float16, kStoredBytes>, halves),
                                     Wide);
    }
  }
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_WIDEN_H_
