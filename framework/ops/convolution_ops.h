#ifndef RUNNEL_FRAMEWORK_OPS_CONVOLUTION_OPS_H_
#define RUNNEL_FRAMEWORK_OPS_CONVOLUTION_OPS_H_

#include <cstdint>

#include "framework/graph/op_def.h"
#include "framework/ops/window.h"
#include "framework/tensor/shape.h"

namespace runnel {

// A ConvolutionPlan gives the geometry of any convolution. The filter is [taps, in_channels /
// groups, out_channels], and a depthwise filter has one group for each input channel. A gradient op
// has the plan of its forward convolution, but with its own `output`.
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
