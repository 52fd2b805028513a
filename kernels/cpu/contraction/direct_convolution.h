#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_DIRECT_CONVOLUTION_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_DIRECT_CONVOLUTION_H_

#include <cstdint>
#include <memory>
#include <span>

#include "kernels/contraction/contraction.h"

namespace runnel {

// A convolution that can also make just some of its output.
class SelectiveConvolution : public Contraction {
 public:
  // Writes the output pixels that have these numbers, and leaves the others as they are.
  virtual absl::Status RunAt(std::span<const int64_t> pixels, const ContractionOperands& operands,
                             Workers& workers, BufferPool& buffers) = 0;
};

// A convolution as one matmul for each group, whose rows are read straight from the image.
std::unique_ptr<SelectiveConvolution> MakeDirectConvolution(const ConvolutionPlan& plan,
                                                            const ContractionOptions& options);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_DIRECT_CONVOLUTION_H_
