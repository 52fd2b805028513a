#ifndef RUNNEL_KERNELS_CONTRACTION_FUSE_EPILOGUES_H_
#define RUNNEL_KERNELS_CONTRACTION_FUSE_EPILOGUES_H_

#include "framework/graph/graph.h"

namespace runnel {

// Fuses into each float32 matmul or convolution the bias, normalization, residual sum and
// activation that follow it, which saves a pass over memory for each.
void FuseEpilogues(Region& region, const OpRegistry& ops);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CONTRACTION_FUSE_EPILOGUES_H_
