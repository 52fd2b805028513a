#ifndef RUNNEL_KERNELS_CONTRACTION_FUSE_EPILOGUES_H_
#define RUNNEL_KERNELS_CONTRACTION_FUSE_EPILOGUES_H_

#include "framework/graph.h"

namespace runnel {

// Fuses the bias, normalization, residual sum and activation that follow a float32 product or
// convolution into it.
void FuseEpilogues(Region& region, const OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CONTRACTION_FUSE_EPILOGUES_H_
