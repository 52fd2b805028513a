#include "kernels/cpu/sequence/ctc_frames.h"

#include <algorithm>
#include <cmath>

namespace runnel {

double LogAdd(double a, double b) {
  if (a == kLogZero) return b;
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

std::span<const double> FrameOf(const Tensor& logits, int64_t time, int64_t item) {
  const int64_t classes = logits.dim(2);
  return logits.flat<double>().subspan((time * logits.dim(1) + item) * classes, classes);
}

std::vector<double> LogSoftmax(std::span<const double> frame) {
  const double peak = std::ranges::max(frame);
  double sum = 0;
  for (const double score : frame) sum += std::exp(score - peak);
  const double offset = peak + std::log(sum);
  std::vector<double> result(frame.begin(), frame.end());
  for (double& score : result) score -= offset;
  return result;
}

}  // namespace runnel
