#ifndef RUNNEL_KERNELS_CPU_SEQUENCE_CTC_FRAMES_H_
#define RUNNEL_KERNELS_CPU_SEQUENCE_CTC_FRAMES_H_

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "framework/tensor/tensor.h"

namespace runnel {

inline constexpr double kLogZero = -std::numeric_limits<double>::infinity();

// The sum of two probabilities, all three as logarithms.
double LogAdd(double a, double b);

// The scores of the classes at one time, in float64 `logits` of [time, batch, classes].
std::span<const double> FrameOf(const Tensor& logits, int64_t time, int64_t item);

std::vector<double> LogSoftmax(std::span<const double> frame);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_SEQUENCE_CTC_FRAMES_H_
