#include <vector>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "kernels/cpu/broadcasting.h"
#include "kernels/cpu/quantized/convolve.h"
#include "kernels/cpu/quantized/family.h"
#include "kernels/cpu/quantized/level_loops.h"
#include "kernels/cpu/simd/binary_loops.h"

namespace runnel {

// The ops on tensors in which a level stands for `(level - zero_point) * scale`.
namespace {

using enum DataType;

constexpr int64_t kPerTensor = -1;  // In place of an axis.

// The scales and zero points of a tensor: one of each, or one for each channel.
class Scales {
 public:
  // They are the op's inputs from `first` on.
  static absl::StatusOr<Scales> OfInputs(const KernelContext& c, int first) {
    const std::span<const float> scales = c.input(first).flat<float>();
    if (!std::ranges::all_of(scales, [](float scale) { return scale > 0; }))
      return InvalidArgument("scales must all be positive");
    return Scales(scales, c.input(first + 1).flat<int32_t>());
  }

  float scale(int64_t channel) const { return scales_[scales_.size() == 1 ? 0 : channel]; }
  int32_t zero(int64_t channel) const { return zeros_[zeros_.size() == 1 ? 0 : channel]; }
  std::span<const int32_t> zeros() const { return zeros_; }

 private:
  Scales(std::span<const float> scales, std::span<const int32_t> zeros)
      : scales_(scales), zeros_(zeros) {}

  std::span<const float> scales_;
  std::span<const int32_t> zeros_;
};

struct Clamp {
  // By the attributes whose names begin with `role`.
  static Clamp Of(const KernelContext& c, std::string_view role) {
    return {static_cast<int32_t>(c.attr(absl::StrCat(role, "quantization_min_val")).integer()),
            static_cast<int32_t>(c.attr(absl::StrCat(role, "quantization_max_val")).integer())};
  }
  int32_t operator()(int32_t level) const { return std::max(std::min(level, most), least); }

  int32_t least = std::numeric_limits<int32_t>::min(), most = std::numeric_limits<int32_t>::max();
};

// Multiplies by `factor / 2^shift`, and rounds halves up, between two zero points.
struct Rescaling {
  static absl::StatusOr<Rescaling> By(double ratio, int32_t from_zero, int32_t to_zero) {
    if (!std::isfinite(ratio) || ratio <= 0)
      return InvalidArgument("the ratio of the scales is %v, but must be positive and finite",
                             ratio);
    constexpr int64_t kOne = int64_t{1} << 31;
    int exponent = 0;
    int64_t factor = std::llround(std::frexp(ratio, &exponent) * kOne);
    if (factor == kOne) {
      factor /= 2;
      ++exponent;
    }
    if (exponent < -31) return Rescaling{0, 31, from_zero, to_zero};
    if (exponent > 30) return Rescaling{kOne - 1, 1, from_zero, to_zero};
    return Rescaling{factor, 31 - exponent, from_zero, to_zero};
  }

  int32_t operator()(int64_t level) const {
    const int64_t product = WrappingAdd(level, -from_zero) * factor + (int64_t{1} << (shift - 1));
    return WrappingAdd(std::clamp<int64_t>(product >> shift, Clamp().least, Clamp().most), to_zero);
  }

  int64_t factor;
  int shift;
  int64_t from_zero, to_zero;
};

AxisPlan Channels(const Tensor& tensor, int64_t axis) {
  return axis == kPerTensor ? AxisPlan{1, 1, tensor.size()}
                            : AxisPlan::Of(tensor.shape(), static_cast<int>(axis));
}

int64_t AxisOf(const KernelContext& c, std::string_view role) {
  return c.attr(absl::StrCat(role, "quantization_axis")).integer();
}

template <typename Visitor>
void VisitLevelType(const Tensor& tensor, Visitor visit) {
  VisitType<int8_t, int32_t>(LevelType(tensor.dtype()), visit);
}

// `rescaling` gives that of a channel. `in` has levels, or the exact sums of a contraction as
// int32.
absl::Status Rescale(const Tensor& in, Tensor& out, int64_t axis, Clamp clamp, Workers& workers,
                     absl::FunctionRef<absl::StatusOr<Rescaling>(int64_t)> rescaling) {
  const AxisPlan plan = Channels(in, axis);
  std::vector<Rescaling> all(plan.length);
  for (int64_t i = 0; i < plan.length; ++i) {
    ASSIGN_OR_RETURN(all[i], rescaling(i));
  }
  VisitLevelType(in, [&]<typename In>() {
    VisitLevelType(out, [&]<typename Out>() {
      MapByChannel(plan, in.data<In>(), out.data<Out>(), workers,
                   [clamp, each = all.data(), rounds = in.dtype() == kQint32](In level, int64_t i) {
                     return clamp(each[i](rounds ? ByWayOfFloat(level) : level));
                   });
    });
  });
  return absl::OkStatus();
}

// Rounds halves up.
int32_t LevelOf(float value, float inverse_scale, int32_t zero) {
  const float raised = value * inverse_scale + 0.5F;
  const auto truncated = Truncate<int32_t>(raised);
  const bool is_above = raised < static_cast<float>(truncated) && truncated != Clamp().least;
  return WrappingAdd(truncated - (is_above ? 1 : 0), zero);
}

absl::Status Quantize(KernelContext& c) {
  ASSIGN_OR_RETURN(const Scales scales, Scales::OfInputs(c, 1));
  std::vector<float> inverses;
  for (const float scale : c.input(1).flat<float>()) inverses.push_back(1 / scale);
  VisitLevelType(c.output(0), [&]<typename T>() {
    MapByChannel(
        Channels(c.input(0), AxisOf(c, "")), c.input(0).data<float>(), c.output(0).data<T>(),
        c.workers(),
        [clamp = Clamp::Of(c, ""), inverse = inverses.data(), zeros = scales.zeros()](
            float value, int64_t i) { return clamp(LevelOf(value, inverse[i], zeros[i])); });
  });
  return absl::OkStatus();
}

absl::Status Dequantize(KernelContext& c) {
  RETURN_IF_ERROR(Scales::OfInputs(c, 1).status());
  VisitLevelType(c.input(0), [&]<typename T>() {
    MapByChannel(Channels(c.input(0), AxisOf(c, "")), c.input(0).data<T>(),
                 c.output(0).data<float>(), c.workers(),
                 [scales = c.input(1).data<float>(), zeros = c.input(2).data<int32_t>()](
                     T level, int64_t i) {
                   return static_cast<float>(WrappingAdd(ByWayOfFloat(level), -int64_t{zeros[i]})) *
                          scales[i];
                 });
  });
  return absl::OkStatus();
}

absl::Status Requantize(KernelContext& c) {
  ASSIGN_OR_RETURN(const Scales from, Scales::OfInputs(c, 1));
  ASSIGN_OR_RETURN(const Scales to, Scales::OfInputs(c, 3));
  return Rescale(c.input(0), c.output(0), std::max(AxisOf(c, "input_"), AxisOf(c, "output_")),
                 Clamp::Of(c, "output_"), c.workers(), [&](int64_t i) {
                   return Rescaling::By(double{from.scale(i)} / to.scale(i), from.zero(i),
                                        to.zero(i));
                 });
}

absl::Status Clip(KernelContext& c) {
  MapByChannel(
      Channels(c.input(0), AxisOf(c, "")), c.input(0).data<int32_t>(), c.output(0).data<int32_t>(),
      c.workers(),
      [least = c.input(1).data<int32_t>(), most = c.input(2).data<int32_t>()](
          int32_t level, int64_t i) { return std::min(std::max(level, least[i]), most[i]); });
  return absl::OkStatus();
}

absl::Status Add(KernelContext& c) {
  Tensor& sum = c.output(0);
  ASSIGN_OR_RETURN(const Scales to, Scales::OfInputs(c, 6));
  const int64_t sum_axis = AxisOf(c, "output_");
  Scratch lhs(c.buffers()), rhs(c.buffers());
  for (int i = 0; i < 2; ++i) {
    const Tensor& operand = c.input(i);
    Scratch& term = i == 0 ? lhs : rhs;
    ASSIGN_OR_RETURN(const Scales from, Scales::OfInputs(c, 2 + 2 * i));
    RETURN_IF_ERROR(term.Allocate(kQint32, operand.shape()));
    const int64_t axis = sum_axis == kPerTensor ? AxisOf(c, i == 0 ? "lhs_" : "rhs_")
                                                : sum_axis - (sum.rank() - operand.rank());
    RETURN_IF_ERROR(Rescale(operand, *term, axis, Clamp(), c.workers(), [&](int64_t channel) {
      return Rescaling::By(double{from.scale(channel)} / to.scale(channel), from.zero(channel), 0);
    }));
    MapLevels(term->size(), term->data<int32_t>(), term->data<int32_t>(), c.workers(),
              [](int32_t level) { return ByWayOfFloat(level); });
  }
  RETURN_IF_ERROR(RunBinary(FindBinaryLoop("AddV2", kInt32), c.plan<BroadcastPlan>(), *lhs, *rhs,
                            sum, c.workers()));
  MapByChannel(Channels(sum, sum_axis), sum.data<int32_t>(), sum.data<int32_t>(), c.workers(),
               [clamp = Clamp::Of(c, "output_"), zeros = to.zeros()](int32_t level, int64_t i) {
                 return clamp(WrappingAdd(level, zeros[i]));
               });
  return absl::OkStatus();
}

absl::Status Contract(KernelContext& c) {
  ASSIGN_OR_RETURN(const Scales lhs, Scales::OfInputs(c, 2));
  ASSIGN_OR_RETURN(const Scales rhs, Scales::OfInputs(c, 4));
  ASSIGN_OR_RETURN(const Scales to, Scales::OfInputs(c, 6));
  Tensor& out = c.output(0);
  RETURN_IF_ERROR(Convolve(c.plan<IntegerConvolution>(), {c.input(0), lhs.zeros()},
                           {c.input(1), rhs.zeros()}, Border::kLowByteOfZeroPoint,
                           out.data<int32_t>(), c));
  return Rescale(Tensor::Borrow(kInt32, out.shape(), out.data()), out,
                 c.input(4).rank() == 0 ? kPerTensor : out.rank() - 1, Clamp::Of(c, "output_"),
                 c.workers(), [&](int64_t i) {
                   return Rescaling::By(double{lhs.scale(0)} * rhs.scale(i) / to.scale(i), 0,
                                        to.zero(i));
                 });
}

// Gives `values` the signed bytes whose range just holds them and zero, and returns their scale.
float QuantizeToFit(std::span<const float> values, int8_t* levels, int32_t& zero) {
  constexpr Clamp kByte = {-128, 127};
  constexpr double kLeast = kByte.least, kMost = kByte.most;
  float least = 0, most = 0;
  for (const float value : values) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  const double low = least, high = most;
  const auto scale = static_cast<float>((high - low) / (kMost - kLeast));
  const auto inverse = static_cast<float>((kMost - kLeast) / (high - low));
  if (scale == 0 || !std::isfinite(inverse)) {
    std::fill_n(levels, values.size(), 0);
    zero = 0;
    return 1;
  }
  // The zero point comes from the bound that gives it the smaller error.
  const double exact =
      -kLeast - low / scale < kMost + high / scale ? kLeast - low / scale : kMost - high / scale;
  const int32_t nudged = zero = kByte(Truncate<int32_t>(std::round(exact)));
  std::ranges::transform(values, levels, [=](float value) {
    return static_cast<int8_t>(kByte(LevelOf(value, inverse, nudged)));
  });
  return scale;
}

// Quantizes each image or row of its input by itself, and gives floats.
absl::Status ContractHybrid(KernelContext& c) {
  ASSIGN_OR_RETURN(const Scales rhs, Scales::OfInputs(c, 2));
  const auto& plan = c.plan<IntegerConvolution>();
  const Tensor& input = c.input(0);
  Tensor& out = c.output(0);
  if (out.size() == 0) return absl::OkStatus();
  Scratch levels(c.buffers()), sums(c.buffers());
  RETURN_IF_ERROR(levels.Allocate(kQint8, input.shape()));
  RETURN_IF_ERROR(sums.Allocate(kInt32, out.shape()));
  std::vector<float> scales(plan.batch);
  std::vector<int32_t> zeros(plan.batch);
  const int64_t size = input.shape().ElementsFrom(1);
  ParallelFor(c.workers(), plan.batch, static_cast<double>(size), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      scales[i] = QuantizeToFit(input.flat<float>().subspan(i * size, size),
                                levels->data<int8_t>() + i * size, zeros[i]);
    }
  });
  RETURN_IF_ERROR(Convolve(plan, {*levels, zeros}, {c.input(1), rhs.zeros()}, Border::kZero,
                           sums->data<int32_t>(), c));

  const int64_t pixels = out.shape().Elements(1, out.rank() - 1);
  const int64_t group_size = plan.filters / plan.batch_groups;
  const auto scale_rows = [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      const int32_t* const from = sums->data<int32_t>() + row * plan.filters;
      float* const to = out.data<float>() + row * plan.filters;
      for (int64_t group = 0; group < plan.batch_groups; ++group) {
        const float scale = scales[group * out.dim(0) + row / pixels];
        for (int64_t i = group * group_size; i < (group + 1) * group_size; ++i)
          to[i] = static_cast<float>(from[i]) * scale * rhs.scale(i);
      }
    }
  };
  ParallelFor(c.workers(), out.size() / plan.filters, static_cast<double>(plan.filters),
              scale_rows);
  return absl::OkStatus();
}

}  // namespace

void RegisterUniformKernels(KernelRegistry& kernels) {
  AddQuantizedKernel(kernels, "UniformQuantize", Quantize,
                     {{kFloat32, kQint8}, {kFloat32, kQint32}});
  AddQuantizedKernel(kernels, "UniformDequantize", Dequantize,
                     {{kQint8, kFloat32}, {kQint32, kFloat32}});
  AddQuantizedKernel(kernels, "UniformRequantize", Requantize,
                     {{kQint8, kQint8}, {kQint8, kQint32}, {kQint32, kQint8}, {kQint32, kQint32}});
  AddQuantizedKernel(kernels, "UniformQuantizedClipByValue", Clip, {{kQint32, kQint32}});
  AddQuantizedKernel(kernels, "UniformQuantizedAdd", Add, {{kQint32, kQint32}});
  for (const std::string& op : {std::string("UniformQuantizedDot"),
                                absl::StrCat(kChannelsLastPrefix, "UniformQuantizedConvolution")}) {
    AddQuantizedKernel(kernels, op, Contract, {{kQint8, kQint32}});
    kernels.Add(op + "Hybrid", ContractHybrid, Outputs::kAllocated, {kFloat32, kQint8, kInt32});
  }
}

}  // namespace runnel
