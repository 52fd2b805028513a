#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_DIRECT_CONVOLUTION_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_DIRECT_CONVOLUTION_H_

#include <memory>

#include "kernels/contraction/contraction.h"

namespace runnel {

// A convolution as one matrix product for each group, whose rows are read straight from the image.
std::unique_ptr<Contraction> MakeDirectConvolution(const ConvolutionPlan& plan,
                                                   const ContractionOptions& options);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_DIRECT_CONVOLUTION_H_
