#include "kernels/cpu/quantized/level_range.h"

#include "framework/base/errors.h"
#include "framework/ops/math/levels.h"

namespace runnel {
namespace {

double CountLevels(const LevelRange& range) {
  return static_cast<double>(range.highest() - range.lowest() + 1);
}

// The range, with one more step so that it holds as many steps as there are levels.
double StretchedWidth(const LevelRange& range) {
  return (range.high - range.low) * (CountLevels(range) / (CountLevels(range) - 1));
}

}  // namespace

LevelRange LevelRange::OfInput(const KernelContext& c, int tensor, int first_bound) {
  return {c.input(tensor).dtype(), c.input(first_bound).scalar<float>(),
          c.input(first_bound + 1).scalar<float>()};
}

LevelRange LevelRange::OfProduct(const LevelRange& a, const LevelRange& b) {
  const auto step_of = [](const LevelRange& range) {
    return (range.high - range.low) / static_cast<float>(range.highest() - range.lowest());
  };
  const float bound = step_of(a) * step_of(b) * 0x1p31F;
  return {DataType::kQint32, -bound, bound};
}

int64_t LevelRange::lowest() const {
  const bool is_signed = dtype != DataType::kQuint8 && dtype != DataType::kQuint16;
  return is_signed ? -(int64_t{1} << (8 * ElementSize(dtype) - 1)) : 0;
}

int64_t LevelRange::highest() const {
  return lowest() + (int64_t{1} << 8 * ElementSize(dtype)) - 1;
}

absl::Status LevelRange::CheckNotEmpty() const {
  if (low < high) return absl::OkStatus();
  return InvalidArgument("a range's min %v must be less than its max %v", low, high);
}

void LevelRange::SetOutputs(KernelContext& c) const {
  *c.output(c.num_outputs() - 2).data<float>() = low;
  *c.output(c.num_outputs() - 1).data<float>() = high;
}

float LevelRange::ValueOf(int64_t level) const {
  if (low == high) return low;
  const double step = StretchedWidth(*this) / CountLevels(*this);
  // The range is moved so that zero is one of its levels.
  const float first = std::round(low / static_cast<float>(step)) * static_cast<float>(step);
  return static_cast<float>(first + static_cast<double>(ByWayOfFloat(level) - lowest()) * step);
}

int64_t LevelRange::LevelOf(float value) const {
  if (low == high) return lowest();
  const double scale = CountLevels(*this) / StretchedWidth(*this);
  const auto steps = Truncate<int64_t>(std::round(value * scale) - std::round(low * scale));
  // The bounds keep the callers' sums and differences from overflowing.
  constexpr int64_t kFar = int64_t{1} << 61;
  return std::clamp(steps, -kFar, kFar) + lowest();
}

int32_t LevelRange::ClampedLevelOf(float value) const {
  return static_cast<int32_t>(std::clamp(LevelOf(value), lowest(), highest()));
}

Quantizer::Quantizer(const LevelRange& range)
    : scale_(range.low == range.high
                 ? 0
                 : static_cast<float>((CountLevels(range) - 1) / (range.high - range.low))),
      offset_(std::round(range.low * scale_) - static_cast<float>(range.lowest())),
      lowest_(static_cast<float>(range.lowest())),
      highest_(std::min(static_cast<float>(range.highest()), std::nextafter(0x1p31F, 0.0F))) {}

Requantizer::Requantizer(const LevelRange& from, const LevelRange& to) : quantize_(to) {
  const Levels levels = LevelsOf(from.dtype, "MIN_FIRST", false, from.low, from.high);
  origin_ = levels.origin;
  step_ = levels.step;
}

}  // namespace runnel
