#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_TRANSPOSED_CONVOLUTION_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_TRANSPOSED_CONVOLUTION_H_

#include <memory>

#include "kernels/contraction/contraction.h"

namespace runnel {

// A matmul gives what each input pixel adds under each tap, and each output pixel then sums
// what lands on it.
std::unique_ptr<Contraction> MakeTransposedConvolution(const ConvolutionPlan& plan,
                                                       const ContractionOptions& options);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_TRANSPOSED_CONVOLUTION_H_
