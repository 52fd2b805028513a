#include <algorithm>
#include <cmath>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/random/family.h"
#include "kernels/cpu/random/parameters.h"
#include "kernels/cpu/random/streams.h"
#include "kernels/cpu/random/variates.h"

namespace runnel {
namespace {

// Adds up the waits for one success after another, until the trials run out.
double CountSuccesses(double trials, double chance, Draws draws) {
  const auto wait = [&] { return std::ceil(std::log(draws.Uniform()) / std::log1p(-chance)); };
  int successes = 0;
  for (double used = wait(); used <= trials; used += wait()) ++successes;
  return successes;
}

// Hoermann, "The generation of binomial random variates".
double SampleByRejection(double trials, double chance, Draws draws) {
  const double spread = std::sqrt(trials * chance * (1 - chance));
  const double b = 1.15 + 2.53 * spread, a = -0.0873 + 0.0248 * b + 0.01 * chance;
  const double mode = std::floor((trials + 1) * chance);
  while (true) {
    const double u = draws.Uniform() - 0.5, v = draws.Uniform(), margin = 0.5 - std::abs(u);
    const double k = std::floor((2 * a / margin + b) * u + trials * chance + 0.5);
    if (margin >= 0.07 && v <= 0.92 - 4.2 / b) return k;
    if (k < 0 || k > trials) continue;
    const double height = v * (2.83 + 5.1 / b) * spread / (a / (margin * margin) + b);
    const double log_ratio = (LogFactorial(mode) - LogFactorial(k)) +
                             (LogFactorial(trials - mode) - LogFactorial(trials - k)) +
                             (k - mode) * std::log(chance / (1 - chance));
    if (std::log(height) <= log_ratio) return k;
  }
}

double BinomialSample(double trials, double chance, const Philox& stream, int64_t index) {
  constexpr uint64_t kBlocksPerCount = 42;
  if (trials <= 0 || chance <= 0) return 0;
  if (chance >= 1) return trials;
  if (!std::isfinite(trials * chance)) return trials * chance;
  const double rarer = std::min(chance, 1 - chance);
  // TensorFlow multiplies in the inputs' dtype, where 100 * 0.1 is not short of 10.
  const double count =
      static_cast<float>(trials * rarer) >= 10
          ? SampleByRejection(trials, rarer, Draws(stream.After(index * kBlocksPerSample)))
          : CountSuccesses(trials, rarer, Draws(stream.After(index * kBlocksPerCount)));
  return chance > 0.5 ? trials - count : count;
}

absl::Status Binomial(KernelContext& c) {
  Tensor& out = c.output(0);
  if (out.size() == 0) return absl::OkStatus();
  const Parameters parameters(c, 2);
  const int64_t distributions = parameters.distributions(),
                samples_each = out.size() / distributions;
  ASSIGN_OR_RETURN(const Philox stream,
                   ReserveBlocks(c, 50 * distributions * (samples_each + 3) * kBlocksPerSample));
  ParallelFor(c.workers(), out.size(), 150, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const int64_t which = i / samples_each;
      StoreSample(out, i % samples_each * distributions + which,
                  BinomialSample(parameters.Get(0, which), parameters.Get(1, which), stream, i));
    }
  });
  return absl::OkStatus();
}

}  // namespace

void RegisterBinomialKernel(KernelRegistry& kernels) {
  for (const char* op : {"StatelessRandomBinomial", "StatefulRandomBinomial"})
    kernels.Add(op, Binomial, Outputs::kAllocated,
                kFloatTypes | kIndexTypes | TypeSet{DataType::kResource});
}

}  // namespace runnel
