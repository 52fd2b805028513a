#include "framework/weights/dequantization.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "framework/tensor/narrow_float.h"

namespace runnel {
namespace {

template <typename Operation>
void Combine(const PerChannel& channels, int64_t first, int64_t count, float* elements,
             Operation operation) {
  const int64_t size = std::ssize(channels.values);
  if (size == 0) return;
  int64_t channel = first / channels.stride % size, within = first % channels.stride;
  for (int64_t i = 0; i < count; ++i) {
    elements[i] = operation(elements[i], channels.values[channel]);
    if (++within < channels.stride) continue;
    within = 0;
    if (++channel == size) channel = 0;
  }
}

}  // namespace

bool operator==(const PerChannel& a, const PerChannel& b) {
  const auto bits = [](float value) { return std::bit_cast<uint32_t>(value); };
  return a.stride == b.stride && std::ranges::equal(a.values, b.values, {}, bits, bits);
}

void Dequantization::Apply(DataType dtype, const void* narrow, int64_t first, int64_t count,
                           float* wide) const {
  const bool is_integer = VisitType<int8_t, uint8_t>(LevelType(dtype), [&]<typename T>() {
    std::copy_n(static_cast<const T*>(narrow), count, wide);
  });
  if (!is_integer) WidenToFloat(dtype, static_cast<const uint16_t*>(narrow), wide, count);
  Combine(zero_points, first, count, wide, std::minus());
  Combine(scales, first, count, wide, std::multiplies());
  Combine(offsets, first, count, wide, std::plus());
}

}  // namespace runnel
