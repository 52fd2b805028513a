#include "framework/tensor/narrow_float.h"

#include <bit>

#include "Eigen/Core"

namespace runnel {

void WidenToFloat(DataType dtype, const uint16_t* from, float* to, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    to[i] = dtype == DataType::kFloat16
                ? static_cast<float>(std::bit_cast<Eigen::half>(from[i]))
                : static_cast<float>(std::bit_cast<Eigen::bfloat16>(from[i]));
  }
}

void NarrowFromFloat(DataType dtype, const float* from, uint16_t* to, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    to[i] = dtype == DataType::kFloat16 ? std::bit_cast<uint16_t>(Eigen::half(from[i]))
                                        : std::bit_cast<uint16_t>(Eigen::bfloat16(from[i]));
  }
}

}  // namespace runnel
