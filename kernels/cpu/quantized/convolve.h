#ifndef RUNNEL_KERNELS_CPU_QUANTIZED_CONVOLVE_H_
#define RUNNEL_KERNELS_CPU_QUANTIZED_CONVOLVE_H_

#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "framework/execution/kernel.h"
#include "framework/ops/quantized/integer_convolution.h"

namespace runnel {

// Signed or unsigned bytes, each of which stands for itself less a zero point.
struct ByteOperand {
  const Tensor& levels;
  // One for all, or else one for each image of an input, or for each filter.
  std::span<const int32_t> zero_points;
};

// What stands outside the input, where a byte cannot hold its zero point.
enum class Border : uint8_t { kZero, kLowByteOfZeroPoint };

// Sets `sums`, which has the output's size, to the exact sums of products. They wrap as int32 does.
absl::Status Convolve(const IntegerConvolution& plan, const ByteOperand& input,
                      const ByteOperand& filter, Border border, int32_t* sums, KernelContext& c);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_QUANTIZED_CONVOLVE_H_
