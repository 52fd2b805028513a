#include <cmath>
#include <limits>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/random/family.h"
#include "kernels/cpu/random/parameters.h"
#include "kernels/cpu/random/streams.h"
#include "kernels/cpu/random/variates.h"

namespace runnel {

namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Marsaglia and Tsang, "A simple method for generating gamma variables".
double GammaSample(double alpha, Draws& draws) {
  if (alpha == 1) return -std::log1p(-draws.Uniform());
  const double d = alpha + (alpha < 1 ? 2.0 / 3 : -1.0 / 3), c = 1.0 / 3 / std::sqrt(d);
  if (!(d > 0)) return std::numeric_limits<double>::quiet_NaN();
  while (true) {
    const double x = draws.Normal(), root = 1 + c * x, v = root * root * root;
    if (root <= 0) continue;
    const double u = draws.Uniform();
    if (u < 1 - 0.0331 * (x * x) * (x * x) || std::log(u) < x * x / 2 + d * (1 - v + std::log(v)))
      return alpha < 1 ? d * v * std::pow(draws.Uniform(), 1 / alpha) : d * v;
  }
}

// Knuth's method: counts the arrivals in a unit of time.
double SmallPoissonSample(double rate, Draws& draws) {
  const double threshold = std::exp(-rate);
  int arrivals = 0;
  for (double product = draws.Uniform(); product > threshold; product *= draws.Uniform())
    ++arrivals;
  return arrivals;
}

// Hoermann, "The transformed rejection method for generating Poisson random variables".
double LargePoissonSample(double rate, double most, Draws& draws) {
  const double b = 0.931 + 2.53 * std::sqrt(rate), a = -0.059 + 0.02483 * b;
  while (true) {
    const double u = draws.Uniform() - 0.5, v = draws.Uniform(), margin = 0.5 - std::abs(u);
    const double k = std::floor((2 * a / margin + b) * u + rate + 0.43);
    if (k > most) continue;
    if (margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return k;
    if (k < 0 || (margin < 0.013 && v > margin)) continue;
    const double height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b);
    if (std::log(height) <= -rate + k * std::log(rate) - LogFactorial(k)) return k;
  }
}

// The output's last axes are those of the parameters, but the stream runs parameter by parameter.
absl::Status SampleEach(KernelContext& c, absl::FunctionRef<double(double, Draws&)> sample) {
  const Parameters parameters(c, 1);
  Tensor& out = c.output(0);
  ASSIGN_OR_RETURN(const Philox stream, ReserveBlocks(c, out.size() * kBlocksPerSample));
  ParallelFor(c.workers(), out.size(), 100, [&](int64_t begin, int64_t end) {
    const int64_t samples_each = out.size() / parameters.distributions();
    for (int64_t i = begin; i < end; ++i) {
      const int64_t which = i / samples_each;
      Draws draws(stream.After(i * kBlocksPerSample));
      StoreSample(out, i % samples_each * parameters.distributions() + which,
                  sample(parameters.Get(0, which), draws));
    }
  });
  return absl::OkStatus();
}

absl::Status Gamma(KernelContext& c) { return SampleEach(c, GammaSample); }

double LargestValue(DataType dtype) {
  switch (dtype) {
    case DataType::kFloat16:
      return 65504;
    case DataType::kInt32:
      return std::numeric_limits<int32_t>::max();
    case DataType::kInt64:
      return std::nextafter(0x1p63, 0);
    case DataType::kFloat64:
      return std::numeric_limits<double>::max();
    default:
      return std::numeric_limits<float>::max();
  }
}

absl::Status Poisson(KernelContext& c) {
  const Parameters rates(c, 1);
  const DataType dtype = c.output_dtype(0);
  const double most = LargestValue(dtype);
  for (int64_t i = 0; i < rates.distributions() && c.output(0).size() > 0; ++i) {
    // No attempt would ever be accepted.
    if (const double rate = rates.Get(0, i); !(rate <= most) && rate != kInfinity)
      return InvalidArgument("samples of rate %g do not fit in %v", rate, dtype);
  }
  return SampleEach(c, [&](double rate, Draws& draws) {
    if (rate == kInfinity) return kFloatTypes.contains(dtype) ? kInfinity : 0;
    return rate < 10 ? SmallPoissonSample(rate, draws) : LargePoissonSample(rate, most, draws);
  });
}

}  // namespace

void RegisterRejectionKernels(KernelRegistry& kernels) {
  for (const char* op : {"RandomGamma", "StatelessRandomGammaV2", "StatelessRandomGammaV3"})
    kernels.Add(op, Gamma);
  for (const char* op : {"RandomPoisson", "RandomPoissonV2", "StatelessRandomPoisson"})
    kernels.Add(op, Poisson, Outputs::kAllocated, kFloatTypes | kIndexTypes);
}

}  // namespace runnel
