#ifndef RUNNEL_COMPILER_LOWERING_LIB_MATMUL_H_
#define RUNNEL_COMPILER_LOWERING_LIB_MATMUL_H_

#include "compiler/lowering/lib/array.h"

namespace runnel::lowering {

// Whether the executor's kernels are the faster for m x k by k x n. Generated code keeps no block
// of the weights in the cache, so it suits those that fit there, or that few rows are multiplied
// by.
bool IsLargeMatMul(int64_t m, int64_t k, int64_t n);

// Whether generated code would need a large copy of a right factor that the kernels read as it is
// stored: one that is narrow, or that is a batch of matrices.
bool OnlyKernelsShare(Array factor, int64_t matrices);

// `a` is [batch..., m, k] and `b` is [batch..., k, n], or lacks the batch. Factors of 16 bits give
// float32.
Array Multiply(Array a, Array b);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIB_MATMUL_H_
