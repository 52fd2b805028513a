#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_NARROW_CONTRACTION_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_NARROW_CONTRACTION_H_

// Contractions by constant weights that multiply in bfloat16 or int8, and sum in float32.

#include <memory>

#include "kernels/contraction/contraction.h"

namespace runnel {

struct DotKernel;

// Whether this processor multiplies any faster at that precision than exactly.
bool HasNarrowKernels(Precision precision);

// Each returns null unless the options allow narrow factors, and those are faster.
std::unique_ptr<Contraction> MakeNarrowMatMul(const MatMulPlan& plan,
                                              const ContractionOptions& options);
std::unique_ptr<Contraction> MakeNarrowConvolution(const ConvolutionPlan& plan,
                                                   const ContractionOptions& options);

// On a given kernel, whatever its speed. The convolution has one group, and with several taps its
// channels fill whole words. Transposed weights have a dense row for each output channel.
std::unique_ptr<Contraction> MakeNarrowContraction(const DotKernel& kernel,
                                                   const ConvolutionPlan& plan,
                                                   bool has_transposed_weights,
                                                   const ContractionOptions& options);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_NARROW_CONTRACTION_H_
