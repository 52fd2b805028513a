#include <vector>

#include "framework/base/errors.h"
#include "framework/ops/quantized/integer_convolution.h"
#include "kernels/cpu/quantized/family.h"
#include "kernels/cpu/quantized/level_range.h"

namespace runnel {

// The ops that give a tensor its levels, or move it to another range.
namespace {

using enum DataType;

// A value is clamped to [low, high], and its level is `(value - origin) * scale + shift`, rounded.
struct LinearMap {
  float low, high, origin, scale, shift;

  float operator()(float value) const {
    return (std::max(std::min(value, high), low) - origin) * scale + shift;
  }
};

// The range has zero in it, and is not too narrow.
LevelRange Widen(const LevelRange& given, float least_width) {
  const float low = std::min(0.0F, given.low);
  const float least = std::max({1.0F, std::abs(given.low), std::abs(given.high)}) * least_width;
  return {given.dtype, low, std::max(0.0F, std::max(given.high, low + least))};
}

LinearMap MinCombined(const LevelRange& range) {
  const auto steps = static_cast<double>(range.highest() - range.lowest());
  // Unsigned levels are rounded by adding a half and truncating.
  return {range.low, range.high, range.low, static_cast<float>(steps / (range.high - range.low)),
          range.lowest() == 0 ? 0.5F : static_cast<float>(range.lowest())};
}

LinearMap Scaled(const LevelRange& range, bool is_narrow) {
  const auto lowest = static_cast<float>(range.lowest() + (is_narrow ? 1 : 0)),
             highest = static_cast<float>(range.highest());
  const auto scale_for = [](float level, float bound) {
    return level * bound > 0 ? level / bound : std::numeric_limits<float>::max();
  };
  const float scale = std::min(scale_for(lowest, range.low), scale_for(highest, range.high));
  return {lowest / scale, highest / scale, 0, scale, 0};
}

template <typename T>
void QuantizeAs(KernelContext& c, const LinearMap* maps) {
  const AxisPlan& plan = c.plan<AxisPlan>();
  const float* const in = c.input(0).data<float>();
  T* const out = c.output(0).data<T>();
  const auto round_by = [&](auto round) {
    MapByChannel(plan, in, out, c.workers(), [=](float value, int64_t channel) {
      return Truncate<int32_t>(round(maps[channel](value)));
    });
  };
  const std::string& mode = c.attr("mode").text();
  if (mode == "MIN_FIRST") {
    MapLevels(c.input(0).size(), in, out, c.workers(),
              Quantizer({c.output_dtype(0), maps->low, maps->high}));
  } else if (mode == "MIN_COMBINED" && std::is_unsigned_v<T>) {
    round_by([](float level) { return level; });
  } else if (c.attr("round_mode").text() == "HALF_TO_EVEN") {
    round_by([](float level) { return std::nearbyint(level); });
  } else {
    round_by([](float level) { return RoundAway(level); });
  }
}

absl::Status Quantize(KernelContext& c) {
  std::vector<LinearMap> maps;
  for (int64_t i = 0; i < c.input(1).size(); ++i) {
    const LevelRange given = {c.output_dtype(0), c.input(1).data<float>()[i],
                              c.input(2).data<float>()[i]};
    if (given.high < given.low)
      return InvalidArgument("max_range %v is less than min_range %v", given.high, given.low);
    const LevelRange range = Widen(given, c.attr("ensure_minimum_range").real());
    maps.push_back(c.attr("mode").text() == "SCALED"
                       ? Scaled(range, c.attr("narrow_range").boolean())
                       : MinCombined(range));
    c.output(1).data<float>()[i] = maps.back().low;
    c.output(2).data<float>()[i] = maps.back().high;
  }
  VisitType<int8_t, uint8_t, int16_t, uint16_t, int32_t>(
      LevelType(c.output_dtype(0)), [&]<typename T>() { QuantizeAs<T>(c, maps.data()); });
  return absl::OkStatus();
}

// The part of its range that input 0 uses, and zero.
LevelRange UsedRange(const KernelContext& c) {
  int32_t least = std::numeric_limits<int32_t>::max(), most = std::numeric_limits<int32_t>::min();
  for (const int32_t level : c.input(0).flat<int32_t>()) {
    least = std::min(least, level);
    most = std::max(most, level);
  }
  const LevelRange range = LevelRange::OfInput(c, 0, 1);
  return {kQuint8, std::min(0.0F, range.ValueOf(least)), range.ValueOf(most)};
}

// From 32 bits to 8, in fixed point with 16 bits of fraction.
void Narrow(KernelContext& c, const LevelRange& to) {
  constexpr int kFraction = 16;
  constexpr float kOne = 1 << kFraction;
  const LevelRange from = LevelRange::OfInput(c, 0, 1);
  const float width = to.high - to.low;
  uint64_t scale = 0, offset = 1 << (kFraction - 1);
  if (width != 0) {
    const auto middle = static_cast<float>((from.low + from.high) / 2.0);
    scale = Truncate<int64_t>(255.0 * kOne * (from.high - from.low) / width);
    offset += Truncate<int64_t>(middle * static_cast<float>(255.0 / width) * kOne);
    offset -= Truncate<int64_t>(std::round(kOne * (to.low * 255.0) / width));
  }
  MapLevels(c.input(0).size(), c.input(0).data<int32_t>(), c.output(0).data<uint8_t>(), c.workers(),
            [=](int64_t level) {
              const int64_t scaled = static_cast<int64_t>(ByWayOfFloat(level) * scale) >> 32;
              return std::clamp<int64_t>(static_cast<int64_t>(scaled + offset) >> kFraction, 0,
                                         255);
            });
  to.SetOutputs(c);
}

absl::Status RequantizationRange(KernelContext& c) {
  UsedRange(c).SetOutputs(c);
  return absl::OkStatus();
}

absl::Status ShrinkRange(KernelContext& c) {
  Narrow(c, UsedRange(c));
  return absl::OkStatus();
}

absl::Status Requantize(KernelContext& c) {
  const LevelRange to = {kQuint8, c.input(3).scalar<float>(), c.input(4).scalar<float>()};
  if (!(to.low <= 0 && to.low <= to.high)) {
    return InvalidArgument("requested_output_min %v must be at most 0 and requested_output_max %v",
                           to.low, to.high);
  }
  Narrow(c, to);
  return absl::OkStatus();
}

absl::Status InCommonRange(KernelContext& c) {
  const int count = c.num_outputs() - 2;
  const auto range_of = [&](int i) {
    return LevelRange{c.input(i).dtype(), c.input(count + i).scalar<float>(),
                      c.input(2 * count + i).scalar<float>()};
  };
  LevelRange common = {c.input(0).dtype(), 0, std::numeric_limits<float>::lowest()};
  for (int i = 0; i < count; ++i) {
    common.low = std::min(common.low, range_of(i).low);
    common.high = std::max(common.high, range_of(i).high);
  }
  if (common.lowest() < 0) {
    common.high = std::max(std::abs(common.low), std::abs(common.high));
    common.low = -common.high;
  }
  for (int i = 0; i < count; ++i) {
    const Tensor& in = c.input(i);
    if (range_of(i).low == common.low && range_of(i).high == common.high) {
      CopyElements(in, 0, c.output(i), 0, in.size());
      continue;
    }
    VisitType<uint8_t, int32_t>(LevelType(in.dtype()), [&]<typename T>() {
      MapLevels(in.size(), in.data<T>(), c.output(i).data<T>(), c.workers(),
                Requantizer(range_of(i), common));
    });
  }
  common.SetOutputs(c);
  return absl::OkStatus();
}

}  // namespace

void RegisterQuantizeKernels(KernelRegistry& kernels) {
  kernels.Add("QuantizeV2", Quantize);
  AddQuantizedKernel(kernels, "RequantizationRange", RequantizationRange, {{kQint32, kFloat32}});
  AddQuantizedKernel(kernels, "QuantizeDownAndShrinkRange", ShrinkRange, {{kQint32, kQuint8}});
  AddQuantizedKernel(kernels, "Requantize", Requantize, {{kQint32, kQuint8}});
  AddQuantizedKernel(kernels, kCommonRangeOp, InCommonRange,
                     {{kQuint8, kQuint8}, {kQint32, kQint32}});
}

}  // namespace runnel
