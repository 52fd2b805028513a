#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_WINOGRAD_CONVOLUTION_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_WINOGRAD_CONVOLUTION_H_

#include <memory>

#include "kernels/contraction/contraction.h"

namespace runnel {

// For a float32 3 x 3 convolution of stride 1 with constant weights, where it pays; null otherwise.
// It needs down to a quarter of the multiplications. A NaN or infinity would spread over its whole
// tile, so a run that meets one is done again directly.
std::unique_ptr<Contraction> MakeWinogradConvolution(const ConvolutionPlan& plan,
                                                     const ContractionOptions& options);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_WINOGRAD_CONVOLUTION_H_
