#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_BATCH_NORM_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_BATCH_NORM_H_

#include <cmath>
#include <cstdint>

#include "kernels/gpu/functors/reduce.h"
#include "kernels/gpu/functors/team.h"

namespace runnel::gpu {

// `x` is [outer, channels, inner], and each channel is an item.
struct Moments : TeamFunctor {
  template <typename Team>
  RUNNEL_ELEMENTWISE void operator()(int64_t c, Team team) const {
    if (is_training == 0) {
      if (team.leads()) {
        running_mean[c] = mean[c] = given_mean[c];
        running_variance[c] = variance[c] = given_variance[c];
      }
      return;
    }
    const int64_t terms = outer * inner;
    const auto count = static_cast<double>(terms);
    const auto at = [&](int64_t i) { return x[(i / inner * channels + c) * inner + i % inner]; };
    const auto center =
        static_cast<float>(team.Reduce(
                               terms, 0.0, [&](int64_t i) { return static_cast<double>(at(i)); },
                               Combine<binary::Add>()) /
                           count);
    const auto square = [&](int64_t i) {
      return static_cast<double>(binary::SquaredDifference::Apply(at(i), center));
    };
    const auto spread =
        static_cast<float>(team.Reduce(terms, 0.0, square, Combine<binary::Add>()) / count);
    if (!team.leads()) return;
    const auto blend = [&](const float* given, float current) {
      return static_cast<float>(weight == 1 ? current : (1 - weight) * given[c] + weight * current);
    };
    mean[c] = center;
    variance[c] = spread;
    running_mean[c] = blend(given_mean, center);
    running_variance[c] =
        blend(given_variance, spread * static_cast<float>(count / math::AtLeast(count - 1, 1.0)));
  }

  const float *x, *given_mean, *given_variance;
  float *running_mean, *running_variance, *mean, *variance;
  int64_t outer, channels, inner, is_training;
  double weight;
};

struct Normalize {
  RUNNEL_ELEMENTWISE void operator()(int64_t i) const {
    const int64_t c = i / inner % channels;
    y[i] = (x[i] - mean[c]) * (scale[c] / std::sqrt(variance[c] + static_cast<float>(epsilon))) +
           offset[c];
  }

  const float *x, *scale, *offset, *mean, *variance;
  float* y;
  int64_t channels, inner;
  double epsilon;
};

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_BATCH_NORM_H_
