#ifndef RUNNEL_KERNELS_CPU_ROUNDED_FLOAT_H_
#define RUNNEL_KERNELS_CPU_ROUNDED_FLOAT_H_

#include <cstdint>
#include <limits>
#include <type_traits>

#include "framework/tensor/data_type.h"
#include "framework/tensor/narrow_float.h"

namespace runnel {

// An element of float16 or bfloat16, for kernels that cannot widen whole tensors: those that update
// in place, and those whose results turn on how each step was rounded.
template <DataType kDtype>
class RoundedFloat {
 public:
  explicit RoundedFloat(float value) { NarrowFromFloat(kDtype, &value, &bits_, 1); }
  static RoundedFloat Lowest() {
    RoundedFloat lowest(-std::numeric_limits<float>::infinity());
    --lowest.bits_;
    return lowest;
  }

  operator float() const {  // NOLINT(google-explicit-constructor): it computes as a float.
    float value = 0;
    WidenToFloat(kDtype, &bits_, &value, 1);
    return value;
  }

 private:
  uint16_t bits_;
};

using RoundedHalf = RoundedFloat<DataType::kFloat16>;
using RoundedBfloat = RoundedFloat<DataType::kBfloat16>;

template <DataType kDtype>
// NOLINTNEXTLINE(google-readability-casting): it takes the template argument for a cast.
inline constexpr DataType kDataTypeOf<RoundedFloat<kDtype>> = kDtype;

template <typename T>
T LowestOf() {
  if constexpr (std::is_arithmetic_v<T>) {
    return std::numeric_limits<T>::lowest();
  } else {
    return T::Lowest();
  }
}

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_ROUNDED_FLOAT_H_
