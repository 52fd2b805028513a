#include <algorithm>
#include <cmath>
#include <limits>

#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/axis_plan.h"
#include "framework/platform/dispatch.h"
#include "kernels/cpu/core_kernels.h"

namespace runnel {
namespace {

// Per channel: y = (x - mean) * factor + offset.
struct Normalizer {
  const float *mean, *factor, *offset;
};

// `x` is [outer, channels, inner]; the loop covers rows of `inner`, or of channels if that is 1.
struct NormalizeRows {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const AxisPlan& plan, const Normalizer& by, const float* x, float* y,
                              int64_t begin, int64_t end) {
    const int64_t width = plan.inner == 1 ? plan.length : plan.inner;
    for (int64_t row = begin; row < end; ++row) {
      const float* in = x + row * width;
      float* out = y + row * width;
      if (plan.inner == 1) {
        RUNNEL_ELEMENTS_ARE_INDEPENDENT
        for (int64_t c = 0; c < width; ++c)
          out[c] = (in[c] - by.mean[c]) * by.factor[c] + by.offset[c];
        continue;
      }
      const int64_t c = row % plan.length;
      const float mean = by.mean[c], factor = by.factor[c], offset = by.offset[c];
      RUNNEL_ELEMENTS_ARE_INDEPENDENT
      for (int64_t i = 0; i < width; ++i) out[i] = (in[i] - mean) * factor + offset;
    }
  }
};

// The mean and biased variance of some channels.
struct Moments {
  template <int kVectorBytes>
  RUNNEL_LOOP static void Run(const AxisPlan& plan, const float* x, float* mean, float* variance,
                              int64_t begin, int64_t end) {
#pragma clang fp reassociate(on)
    const auto count = static_cast<double>(plan.outer * plan.inner);
    for (int64_t c = begin; c < end; ++c) {
      double sum = 0, squares = 0;
      for (int64_t block = 0; block < plan.outer; ++block) {
        for (int64_t i = 0; i < plan.inner; ++i)
          sum += x[(block * plan.length + c) * plan.inner + i];
      }
      const float center = mean[c] = static_cast<float>(sum / count);
      for (int64_t block = 0; block < plan.outer; ++block) {
        for (int64_t i = 0; i < plan.inner; ++i) {
          const float deviation = x[(block * plan.length + c) * plan.inner + i] - center;
          squares += deviation * deviation;
        }
      }
      variance[c] = static_cast<float>(squares / count);
    }
  }
};

// Outputs 1 and 2 are the running moments, and 3 and 4 those that were used.
void SetMoments(KernelContext& c, const AxisPlan& plan) {
  float *mean = c.output(3).data<float>(), *variance = c.output(4).data<float>();
  if (!c.attr("is_training").boolean()) {
    for (int i = 1; i < 5; ++i)
      CopyElements(c.input(i % 2 == 1 ? 3 : 4), 0, c.output(i), 0, plan.length);
    return;
  }
  const auto count = static_cast<float>(plan.outer * plan.inner);
  const auto moments = Vectorized<Moments>();
  ParallelFor(c.workers(), plan.length, 0.5 * count, [&](int64_t begin, int64_t end) {
    moments(plan, c.input(0).data<float>(), mean, variance, begin, end);
  });
  const float weight = c.attr("exponential_avg_factor").real(),
              unbias = count / std::max(count - 1, 1.0F);
  const auto blend = [&](int input, int64_t i, float current) {
    return weight == 1 ? current
                       : (1 - weight) * c.input(input).data<float>()[i] + weight * current;
  };
  for (int64_t i = 0; i < plan.length; ++i) {
    c.output(1).data<float>()[i] = blend(3, i, mean[i]);
    c.output(2).data<float>()[i] = blend(4, i, variance[i] * unbias);
  }
}

absl::Status BatchNorm(KernelContext& c) {
  const auto& plan = c.plan<AxisPlan>();
  SetMoments(c, plan);
  if (c.num_outputs() > 5) Clear(c.output(5));
  Scratch factor(c.buffers());
  RETURN_IF_ERROR(factor.Allocate(DataType::kFloat32, {plan.length}));
  const float epsilon = c.attr("epsilon").real();
  for (int64_t i = 0; i < plan.length; ++i)
    factor->data<float>()[i] =
        c.input(1).data<float>()[i] / std::sqrt(c.output(4).data<float>()[i] + epsilon);
  const Normalizer by = {c.output(3).data<float>(), factor->data<float>(),
                         c.input(2).data<float>()};
  const int64_t width = plan.inner == 1 ? plan.length : plan.inner;
  const auto normalize = Vectorized<NormalizeRows>();
  ParallelFor(c.workers(), width == 0 ? 0 : c.output(0).size() / width,
              3 + 0.15 * static_cast<double>(width), [&](int64_t begin, int64_t end) {
                normalize(plan, by, c.input(0).data<float>(), c.output(0).data<float>(), begin,
                          end);
              });
  return absl::OkStatus();
}

}  // namespace

void RegisterBatchNormKernel(KernelRegistry& kernels) {
  for (const char* op : {"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"})
    kernels.Add(op, BatchNorm, Outputs::kAllocated, {DataType::kFloat32});
}

}  // namespace runnel
