#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_WINOGRAD_CONVOLUTION_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_WINOGRAD_CONVOLUTION_H_

#include <memory>

#include "kernels/contraction/contraction.h"

namespace runnel {

// For a float32 3 x 3 convolution of stride 1 with constant weights, where it pays; null otherwise.
// It needs down to a quarter of the multiplications. Outputs for which it would be less accurate
// than a direct sum, as WinogradGuard finds them, are summed directly.
std::unique_ptr<Contraction> MakeWinogradConvolution(const ConvolutionPlan& plan,
                                                     const ContractionOptions& options);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_WINOGRAD_CONVOLUTION_H_
