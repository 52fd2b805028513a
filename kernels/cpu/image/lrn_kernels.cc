#include <algorithm>
#include <cmath>
#include <vector>

#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/image/family.h"

namespace runnel {

namespace {

// Works on the channels of one pixel.
struct Normalizer {
  explicit Normalizer(KernelContext& c)
      : channels(c.input(0).dim(3)),
        radius(std::min(c.attr("depth_radius").integer(), channels - 1)),
        bias(c.attr("bias").real()),
        alpha(c.attr("alpha").real()),
        beta(c.attr("beta").real()),
        padded(channels + 2 * radius),
        norms(channels) {}

  // Where the terms of the next SumNeighbors go.
  float* terms() { return padded.data() + radius; }

  void SumNeighbors(float* sums) const {
    std::fill_n(sums, channels, 0.0F);
    for (int64_t shift = 0; shift <= 2 * radius; ++shift) {
      for (int64_t i = 0; i < channels; ++i) sums[i] += padded[shift + i];
    }
  }

  // Sets the norms, and `factors` to their power of -beta.
  void Measure(const float* x, float* factors) {
    std::transform(x, x + channels, terms(), [](float value) { return value * value; });
    SumNeighbors(norms.data());
    for (float& norm : norms) norm = bias + alpha * norm;
    const auto raise = [&](auto power) { std::ranges::transform(norms, factors, power); };
    // The usual exponents have forms that vectorize.
    if (beta == 0.5F) {
      raise([](float norm) { return 1 / std::sqrt(norm); });
    } else if (beta == 0.75F) {
      raise([](float norm) { return 1 / (std::sqrt(norm) * std::sqrt(std::sqrt(norm))); });
    } else {
      raise([&](float norm) { return std::pow(norm, -beta); });
    }
  }

  int64_t channels, radius;
  float bias, alpha, beta;
  std::vector<float> padded, norms;
};

// Calls `visit(normalizer, start)` for each pixel.
absl::Status ForEachPixel(KernelContext& c, absl::FunctionRef<void(Normalizer&, int64_t)> visit) {
  const int64_t size = c.output(0).size(), channels = c.output(0).dim(3);
  if (size == 0) return absl::OkStatus();
  ParallelFor(c.workers(), size / channels, 4.0 * static_cast<double>(channels),
              [&](int64_t begin, int64_t end) {
                Normalizer normalizer(c);
                for (int64_t i = begin; i < end; ++i) visit(normalizer, i * channels);
              });
  return absl::OkStatus();
}

absl::Status Normalize(KernelContext& c) {
  return ForEachPixel(c, [&](Normalizer& n, int64_t start) {
    const float* x = c.input(0).data<float>() + start;
    float* y = c.output(0).data<float>() + start;
    n.Measure(x, y);
    for (int64_t i = 0; i < n.channels; ++i) y[i] *= x[i];
  });
}

absl::Status NormalizeGradient(KernelContext& c) {
  return ForEachPixel(c, [&](Normalizer& n, int64_t start) {
    const float *dy = c.input(0).data<float>() + start, *x = c.input(1).data<float>() + start,
                *y = c.input(2).data<float>() + start;
    float* dx = c.output(0).data<float>() + start;
    n.Measure(x, dx);
    // An output without a gradient adds nothing, even if its norm is 0.
    for (int64_t i = 0; i < n.channels; ++i) {
      n.terms()[i] = dy[i] == 0 ? 0 : dy[i] * y[i] / n.norms[i];
      dx[i] = dy[i] == 0 ? 0 : dy[i] * dx[i];
    }
    float* through_norms = n.norms.data();
    n.SumNeighbors(through_norms);
    for (int64_t i = 0; i < n.channels; ++i)
      dx[i] -= 2 * n.alpha * n.beta * x[i] * through_norms[i];
  });
}

}  // namespace

void RegisterLrnKernels(KernelRegistry& kernels) {
  kernels.Add("LRN", Normalize, Outputs::kAllocated, {DataType::kFloat32});
  kernels.Add("LRNGrad", NormalizeGradient, Outputs::kAllocated, {DataType::kFloat32});
}

}  // namespace runnel
