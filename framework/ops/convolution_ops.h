#ifndef RUNNEL_FRAMEWORK_OPS_CONVOLUTION_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_CONVOLUTION_OPS_H_

#include <cstdint>

#include "framework/op_def.h"
#include "framework/ops/window.h"
#include "framework/shape.h"

namespace runnel {

// The filter is [taps, in_channels / groups, out_channels]; a depthwise one has a group for each
// input channel. A gradient has the plan of its convolution, but an `output` of its own.
struct ConvolutionPlan {
  int64_t group_inputs() const { return in_channels / groups; }
  int64_t group_outputs() const { return out_channels / groups; }

  Window window;
  int64_t in_channels = 0, out_channels = 0, groups = 1;
  Shape output;
};

void DefineConvolutionOps(OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_OPS_CONVOLUTION_OPS_H_
