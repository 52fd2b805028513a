#ifndef RUNNEL_KERNELS_CPU_BLOCK_COPIER_H_
#define RUNNEL_KERNELS_CPU_BLOCK_COPIER_H_

#include "framework/base/parallel.h"
#include "framework/ops/block_copy.h"
#include "framework/tensor/tensor.h"

namespace runnel {

// Copies one block between tensors of one dtype. A null `from` gives zeros.
void CopyBlock(const BlockCopy& copy, const Tensor* from, Tensor& to, Workers& workers);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_BLOCK_COPIER_H_
