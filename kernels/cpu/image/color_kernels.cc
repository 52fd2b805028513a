#include <algorithm>
#include <array>
#include <cmath>

#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/image/family.h"

namespace runnel {

namespace {

template <typename T>
using Color = std::array<T, 3>;

template <typename T>
T Unit(T x) {
  return std::min(std::max(x, T(0)), T(1));
}

// Hues are fractions of a turn.
template <typename T>
Color<T> ToHsv(const Color<T>& rgb) {
  const auto [r, g, b] = rgb;
  const T value = std::max({r, g, b}), range = value - std::min({r, g, b}), scale = 1 / range / 6;
  const T turn = r == value   ? scale * (g - b)
                 : g == value ? scale * (b - r) + T(2) / 6
                              : scale * (r - g) + T(4) / 6;
  const T hue = range > 0 ? turn : 0;
  return {hue < 0 ? hue + 1 : hue, value > 0 ? range / value : 0, value};
}

// The brightest and most saturated colour of a hue.
template <typename T>
Color<T> PureColor(T hue) {
  const T sixths = hue * 6;
  return {Unit(std::abs(sixths - 3) - 1), Unit(2 - std::abs(sixths - 2)),
          Unit(2 - std::abs(sixths - 4))};
}

template <typename T>
Color<T> ToRgb(const Color<T>& hsv) {
  const auto [hue, saturation, value] = hsv;
  Color<T> rgb = PureColor(hue);
  for (T& part : rgb) part = (1 - saturation + saturation * part) * value;
  return rgb;
}

template <typename T, typename Map>
absl::Status MapColors(KernelContext& c, Map map) {
  const T* in = c.input(0).data<T>();
  T* out = c.output(0).data<T>();
  ParallelFor(c.workers(), c.input(0).size() / 3, 6, [&](int64_t begin, int64_t end) {
    for (int64_t i = 3 * begin; i < 3 * end; i += 3)
      std::ranges::copy(map(Color<T>{in[i], in[i + 1], in[i + 2]}), out + i);
  });
  return absl::OkStatus();
}

template <bool kToHsv>
absl::Status Convert(KernelContext& c) {
  const auto convert = [](const auto& color) { return kToHsv ? ToHsv(color) : ToRgb(color); };
  return c.output_dtype(0) == DataType::kFloat32 ? MapColors<float>(c, convert)
                                                 : MapColors<double>(c, convert);
}

// It keeps the least and greatest channels, and so suits negative values too.
absl::Status AdjustHue(KernelContext& c) {
  return MapColors<float>(c, [delta = c.input(1).scalar<float>()](const Color<float>& rgb) {
    const float hue = ToHsv(rgb)[0] + delta;
    const auto [least, greatest] = std::ranges::minmax(rgb);
    Color<float> turned = PureColor(hue - std::floor(hue));
    for (float& part : turned) part = least + part * (greatest - least);
    return turned;
  });
}

absl::Status AdjustSaturation(KernelContext& c) {
  return MapColors<float>(c, [scale = c.input(1).scalar<float>()](const Color<float>& rgb) {
    const auto [hue, saturation, value] = ToHsv(rgb);
    return ToRgb<float>({hue, Unit(saturation * scale), value});
  });
}

}  // namespace

void RegisterColorKernels(KernelRegistry& kernels) {
  constexpr TypeSet kWide = {DataType::kFloat32, DataType::kFloat64};
  kernels.Add("RGBToHSV", Convert<true>, Outputs::kAllocated, kWide);
  kernels.Add("HSVToRGB", Convert<false>, Outputs::kAllocated, kWide);
  kernels.Add("AdjustHue", AdjustHue, Outputs::kAllocated, {DataType::kFloat32});
  kernels.Add("AdjustSaturation", AdjustSaturation, Outputs::kAllocated, {DataType::kFloat32});
}

}  // namespace runnel
