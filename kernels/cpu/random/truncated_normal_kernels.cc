#include <algorithm>
#include <cmath>
#include <utility>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/native_types.h"
#include "kernels/cpu/random/family.h"
#include "kernels/cpu/random/parameters.h"
#include "kernels/cpu/random/streams.h"
#include "kernels/cpu/random/variates.h"

namespace runnel {
namespace {

constexpr int64_t kMostAttempts = 1000;

// Robert, "Simulation of truncated normal variables". Each of the three proposals passes the
// standard normal samples that it accepts to `keep`.
template <typename T>
class StandardSampler {
 public:
  StandardSampler(T low, T high)
      : low_(low), high_(high), rate_((low + std::sqrt(low * low + 4)) / 2) {}

  void Attempt(Philox& stream, absl::FunctionRef<void(T)> keep) const {
    constexpr auto kWide = static_cast<T>(1.3);
    if (low_ <= 0 && high_ >= 0 && std::max(-low_, high_) > kWide)
      return ProposeNormal(stream, keep);
    const bool is_narrow = high_ - low_ < std::exp((1 + low_ * (low_ - rate_)) / 2) / rate_;
    return is_narrow ? ProposeUniform(stream, keep) : ProposeExponential(stream, keep);
  }

 private:
  void ProposeNormal(Philox& stream, absl::FunctionRef<void(T)> keep) const {
    for (const T z : NormalVariates<T>(stream.Next())) {
      if (z >= low_ && z <= high_) keep(z);
    }
  }

  void ProposeUniform(Philox& stream, absl::FunctionRef<void(T)> keep) const {
    const Variates<T> places = UniformVariates<T>(stream.Next()),
                      heights = UniformVariates<T>(stream.Next());
    const T peak = std::max<T>(low_, 0);
    for (size_t i = 0; i < places.size(); ++i) {
      const T z = low_ + places[i] * (high_ - low_);
      if (heights[i] <= std::exp((peak * peak - z * z) / 2)) keep(z);
    }
  }

  void ProposeExponential(Philox& stream, absl::FunctionRef<void(T)> keep) const {
    const Variates<T> u = UniformVariates<T>(stream.Next());
    for (size_t i = 0; i < u.size(); i += 2) {
      const T z = low_ - std::log(u[i]) / rate_, excess = low_ < rate_ ? z - rate_ : 0;
      if (z < high_ && u[i + 1] <= std::exp(-excess * excess / 2)) keep(z);
    }
  }

  T low_, high_;
  T rate_;  // Of the exponential distribution that fits best.
};

// Writes `count` samples of one distribution, `stride` apart.
template <typename T>
absl::Status Sample(const Parameters& parameters, int64_t which, Philox& stream, T* out,
                    int64_t count, int64_t stride) {
  const auto get = [&](int parameter) { return static_cast<T>(parameters.Get(parameter, which)); };
  T mean = get(0), scale = get(1), low = get(2), high = get(3);
  if (!(scale > 0 && low < high) || (std::isinf(low) && std::isinf(high))) {
    return InvalidArgument("stddev %g must be positive, and (%g, %g) an interval with a finite end",
                           scale, low, high);
  }
  if (std::isinf(low) || high < mean) {
    std::swap(low, high);
    scale = -scale;
  }
  const StandardSampler<T> sampler((low - mean) / scale, (high - mean) / scale);
  for (int64_t done = 0, attempts = 0; done < count;) {
    if (++attempts > kMostAttempts)
      return Internal("no sample of mean %g fell between %g and %g", mean, low, high);
    sampler.Attempt(stream, [&](T z) {
      attempts = 0;
      if (done < count) out[done++ * stride] = z * scale + mean;
    });
  }
  return absl::OkStatus();
}

// The stateless op's distributions run along the last axes.
template <typename T>
absl::Status SampleColumns(KernelContext& c) {
  Tensor& out = c.output(0);
  const Parameters parameters(c, 4);
  const int64_t columns = parameters.distributions();
  ASSIGN_OR_RETURN(Philox stream, ReserveBlocks(c, 0));
  for (int64_t i = 0; i < columns; ++i)
    RETURN_IF_ERROR(
        Sample(parameters, i, stream, out.data<T>() + i, out.size() / columns, columns));
  return absl::OkStatus();
}

// The seeded op has one for each row. If they are all the same, its rows are runs of a hundred.
template <typename T>
absl::Status SampleRows(KernelContext& c) {
  Tensor& out = c.output(0);
  const Parameters parameters(c, 4);
  const bool is_shared = parameters.distributions() == 1;
  const int64_t width =
      is_shared && c.input(3).rank() + c.input(4).rank() == 0 ? 100 : out.shape().ElementsFrom(1);
  const int64_t rows = CeilDiv(out.size(), width);
  ASSIGN_OR_RETURN(Philox stream, ReserveBlocks(c, rows * (width + 3) * kMostAttempts / 2));
  for (int64_t i = 0; i < rows; ++i) {
    RETURN_IF_ERROR(Sample(parameters, is_shared ? 0 : i, stream, out.data<T>() + i * width,
                           std::min(width, out.size() - i * width), 1));
  }
  return absl::OkStatus();
}

template <KernelFunction kForFloat, KernelFunction kForDouble>
absl::Status ByType(KernelContext& c) {
  if (c.output(0).size() == 0) return absl::OkStatus();
  return c.output_dtype(0) == DataType::kFloat32 ? kForFloat(c) : kForDouble(c);
}

}  // namespace

void RegisterTruncatedNormalKernels(KernelRegistry& kernels) {
  kernels.Add("ParameterizedTruncatedNormal", ByType<SampleRows<float>, SampleRows<double>>,
              Outputs::kAllocated, kNativeTypes);
  kernels.Add("StatelessParameterizedTruncatedNormal",
              ByType<SampleColumns<float>, SampleColumns<double>>, Outputs::kAllocated,
              kNativeTypes);
}

}  // namespace runnel
