#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_DEPTHWISE_CONVOLUTION_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_DEPTHWISE_CONVOLUTION_H_

#include <memory>

#include "kernels/contraction/contraction.h"

namespace runnel {

// For a float32 2-D convolution with one input and one output channel in each group; null
// otherwise.
std::unique_ptr<Contraction> MakeDepthwiseConvolution(const ConvolutionPlan& plan,
                                                      const ContractionOptions& options);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_DEPTHWISE_CONVOLUTION_H_
