#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_FILTER_PROFILE_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_FILTER_PROFILE_H_

#include <cstdint>

#include "framework/base/parallel.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Sums up a float32 filter of [taps..., inputs, outputs] in two rows of `inputs` numbers, so that
// the size of a convolution's terms can be told from its input alone.
//
// `largest` gets the greatest magnitude of each input channel's weights. `relied_on` gets the same
// for the channels that every output channel takes into account, and zero for the others. It is all
// zero if the filter needs direct sums whatever the input is: when it is not finite, when it is
// sparse, so that a sum may have far smaller terms than its window suggests, or when its weights
// are so round that sums of integers would be exact.
void ProfileFilter(const Tensor& filter, float* largest, float* relied_on, Workers& workers);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_FILTER_PROFILE_H_
