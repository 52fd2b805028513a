#include <array>
#include <vector>

#include "framework/base/errors.h"
#include "kernels/cpu/contraction/integer_gemm.h"
#include "kernels/cpu/quantized/convolve.h"
#include "kernels/cpu/quantized/family.h"
#include "kernels/cpu/quantized/level_range.h"

namespace runnel {

// Sums and products of 8-bit tensors with ranges, which give 32 bits, and activations.
namespace {

using enum DataType;

// What each byte of an operand becomes.
using Table = std::array<int32_t, 256>;

template <typename Map>
Table Tabulate(DataType dtype, Map map) {
  Table table;
  for (int byte = 0; byte < std::ssize(table); ++byte)
    table[byte] = map(dtype == kQint8 ? static_cast<int8_t>(byte) : byte);
  return table;
}

// Combines inputs 0 and 1, the smaller of which repeats along the leading axes of the other.
template <typename Combine>
void CombineInputs(KernelContext& c, const std::array<Table, 2>& tables, Combine combine) {
  const int64_t size = c.output(0).size();
  if (size == 0) return;
  const int whole = c.input(0).size() == size ? 0 : 1;
  const Tensor& repeated = c.input(1 - whole);
  const int64_t length = repeated.size();
  MapByChannel(length == 1 ? AxisPlan{1, 1, size} : AxisPlan{size / length, length, 1},
               c.input(whole).data<uint8_t>(), c.output(0).data<int32_t>(), c.workers(),
               [combine, a = tables[whole].data(), b = tables[1 - whole].data(),
                others = repeated.data<uint8_t>()](uint8_t level, int64_t i) {
                 return combine(a[level], b[others[i]]);
               });
}

struct Operands {
  static absl::StatusOr<Operands> NotEmpty(const KernelContext& c) {
    const Operands ranges(c);
    RETURN_IF_ERROR(ranges.x.CheckNotEmpty());
    RETURN_IF_ERROR(ranges.y.CheckNotEmpty());
    return ranges;
  }

  explicit Operands(const KernelContext& c)
      : x(LevelRange::OfInput(c, 0, 2)), y(LevelRange::OfInput(c, 1, 4)) {}

  LevelRange x, y;
};

int32_t ZeroPointOf(const LevelRange& range) { return static_cast<int32_t>(range.LevelOf(0)); }

absl::Status Add(KernelContext& c) {
  ASSIGN_OR_RETURN(const Operands in, Operands::NotEmpty(c));
  const float bound =
      std::max(std::abs(std::min(in.x.low, in.y.low)), std::abs(std::max(in.x.high, in.y.high))) *
      0x1p14F;
  const LevelRange sum = {kQint32, -bound, bound};
  // A single number is converted by itself, and the levels of a tensor by steps from the first.
  const auto widen = [&](const LevelRange& range, bool is_single) {
    const int64_t first = sum.LevelOf(range.ValueOf(0));
    const auto step = static_cast<int32_t>(sum.LevelOf(range.ValueOf(1)) - first);
    const int64_t lowest = sum.lowest(), highest = sum.highest();
    return Tabulate(kQuint8, [&](int64_t level) {
      return is_single ? sum.ClampedLevelOf(range.ValueOf(level))
                       : static_cast<int32_t>(std::clamp(first + level * step, lowest, highest));
    });
  };
  const bool is_x_single = c.input(0).size() == 1;
  CombineInputs(c, {widen(in.x, is_x_single), widen(in.y, !is_x_single && c.input(1).size() == 1)},
                [](int32_t a, int32_t b) { return WrappingAdd(a, b); });
  sum.SetOutputs(c);
  return absl::OkStatus();
}

absl::Status BiasAdd(KernelContext& c) {
  const Operands in(c);
  const float bound = std::max({in.x.high, -in.x.low, in.y.high, -in.y.low}) * 0x1p17F;
  const LevelRange sum = {kQint32, -bound, bound};
  CombineInputs(
      c,
      {Tabulate(in.x.dtype, Requantizer(in.x, sum)), Tabulate(in.y.dtype, Requantizer(in.y, sum))},
      [zero = sum.ClampedLevelOf(0)](int64_t a, int64_t b) { return WrappingAdd(a + b, zero); });
  sum.SetOutputs(c);
  return absl::OkStatus();
}

absl::Status Multiply(KernelContext& c) {
  ASSIGN_OR_RETURN(const Operands in, Operands::NotEmpty(c));
  const auto center = [](const LevelRange& range) {
    return Tabulate(kQuint8, [zero = int64_t{ZeroPointOf(range)}](int level) {
      return WrappingAdd(level, -zero);
    });
  };
  CombineInputs(c, {center(in.x), center(in.y)}, [](int64_t a, int64_t b) { return a * b; });
  LevelRange::OfProduct(in.x, in.y).SetOutputs(c);
  return absl::OkStatus();
}

absl::Status MatMul(KernelContext& c) {
  ASSIGN_OR_RETURN(const Operands in, Operands::NotEmpty(c));
  LevelRange::OfProduct(in.x, in.y).SetOutputs(c);
  const ByteMatrix a = {c.input(0).data(), false, ZeroPointOf(in.x),
                        c.attr("transpose_a").boolean()};
  const ByteMatrix b = {c.input(1).data(), false, ZeroPointOf(in.y),
                        c.attr("transpose_b").boolean()};
  Tensor& out = c.output(0);
  return MultiplyBytes(a, b, out.dim(0), out.dim(1), c.input(0).dim(a.is_transposed ? 0 : 1),
                       out.data<int32_t>(), c.workers(), c.buffers());
}

absl::Status Conv2D(KernelContext& c) {
  const Operands in(c);
  LevelRange::OfProduct(in.x, in.y).SetOutputs(c);
  const int32_t input_zero = ZeroPointOf(in.x), filter_zero = ZeroPointOf(in.y);
  return Convolve(
      c.plan<IntegerConvolution>(), {c.input(0), {&input_zero, 1}}, {c.input(1), {&filter_zero, 1}},
      input_zero < 0 ? Border::kZero : Border::kLowByteOfZeroPoint, c.output(0).data<int32_t>(), c);
}

template <bool kStopsAtSix>
absl::Status Relu(KernelContext& c) {
  const LevelRange range = LevelRange::OfInput(c, 0, 1);
  VisitType<uint8_t, int32_t>(LevelType(range.dtype), [&]<typename T>() {
    const auto least = static_cast<T>(range.ClampedLevelOf(0)),
               most = static_cast<T>(kStopsAtSix ? range.ClampedLevelOf(6) : range.highest());
    MapLevels(c.input(0).size(), c.input(0).data<T>(), c.output(0).data<T>(), c.workers(),
              [=](T level) { return std::min(std::max(level, least), most); });
  });
  range.SetOutputs(c);
  return absl::OkStatus();
}

// In fixed point, with 11 bits of fraction.
absl::Status BatchNorm(KernelContext& c) {
  const LevelRange result = {kQint32, -0x1p20F, 0x1p20F};
  const auto statistic = [&](int input, int64_t channel) {
    return LevelRange::OfInput(c, input, input + 1).ValueOf(c.input(input).IntAt(channel));
  };
  const int64_t channels = c.input(3).size();
  std::vector<int32_t> scales(channels), offsets(channels);
  for (int64_t i = 0; i < channels; ++i) {
    float scale = 1 / std::sqrt(statistic(6, i) + c.attr("variance_epsilon").real());
    if (c.attr("scale_after_normalization").boolean()) scale *= statistic(12, i);
    scales[i] = result.ClampedLevelOf(scale);
    offsets[i] = result.ClampedLevelOf(-statistic(3, i) * scale + statistic(9, i));
  }
  const Table values = Tabulate(kQuint8, [&, input = LevelRange::OfInput(c, 0, 1)](int level) {
    return result.ClampedLevelOf(input.ValueOf(level));
  });
  MapByChannel(AxisPlan::Of(c.input(0).shape(), 3), c.input(0).data<uint8_t>(),
               c.output(0).data<int32_t>(), c.workers(),
               [&, one = result.ClampedLevelOf(1)](uint8_t level, int64_t i) {
                 const auto product = static_cast<int32_t>(int64_t{values[level]} * scales[i]);
                 return WrappingAdd(product / one, offsets[i]);
               });
  result.SetOutputs(c);
  return absl::OkStatus();
}

}  // namespace

void RegisterQuantizedArithmeticKernels(KernelRegistry& kernels) {
  constexpr std::pair kWidens = {kQuint8, kQint32};
  AddQuantizedKernel(kernels, "QuantizedAdd", Add, {kWidens});
  AddQuantizedKernel(kernels, "QuantizedBiasAdd", BiasAdd, {kWidens, {kQint8, kQint32}});
  AddQuantizedKernel(kernels, "QuantizedMul", Multiply, {kWidens});
  AddQuantizedKernel(kernels, "QuantizedMatMul", MatMul, {kWidens});
  AddQuantizedKernel(kernels, "QuantizedConv2D", Conv2D, {kWidens});
  AddQuantizedKernel(kernels, "QuantizedBatchNormWithGlobalNormalization", BatchNorm, {kWidens});
  AddQuantizedKernel(kernels, "QuantizedRelu", Relu<false>,
                     {{kQuint8, kQuint8}, {kQint32, kQint32}});
  AddQuantizedKernel(kernels, "QuantizedRelu6", Relu<true>,
                     {{kQuint8, kQuint8}, {kQint32, kQint32}});
}

}  // namespace runnel
