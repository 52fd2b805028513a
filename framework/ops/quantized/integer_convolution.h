#ifndef RUNNEL_FRAMEWORK_OPS_QUANTIZED_INTEGER_CONVOLUTION_H_
#define RUNNEL_FRAMEWORK_OPS_QUANTIZED_INTEGER_CONVOLUTION_H_

#include <string_view>
#include <vector>

#include "framework/ops/window.h"

namespace runnel {

// Moves the tensors of a QuantizedConcat into one range, and leaves the rest to Concat.
inline constexpr std::string_view kCommonRangeOp = "_QuantizedInCommonRange";

// Legalization puts this prefix before the name of a UniformQuantizedConvolution, or of its hybrid
// form, once it has moved the channels last. Any quantization axis then means the last axis.
inline constexpr std::string_view kChannelsLastPrefix = "_ChannelsLast";

// The plan of a convolution of [batch, spatial..., channels] with [spatial..., channels / groups,
// filters]. With no spatial axes it is a matmul.
struct IntegerConvolution {
  struct Axis : WindowAxis {
    int64_t input_dilation = 1;  // The windows slide over an input with holes between its pixels.
  };

  int64_t batch, channels, filters;
  std::vector<Axis> axes = {};
  // Each part of the filters sees one part of the channels, and one of the batch.
  int64_t feature_groups = 1, batch_groups = 1;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_QUANTIZED_INTEGER_CONVOLUTION_H_
