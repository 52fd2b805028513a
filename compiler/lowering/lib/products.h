#ifndef RUNNEL_COMPILER_LOWERING_LIB_PRODUCTS_H_
#define RUNNEL_COMPILER_LOWERING_LIB_PRODUCTS_H_

#include "compiler/lowering/lib/array.h"

namespace runnel::lowering {

// Whether the executor's kernels are the faster for m x k by k x n. Generated code keeps no block
// of the weights in the cache, so it suits those that fit there, or that few rows are multiplied
// by.
bool IsLargeProduct(int64_t m, int64_t k, int64_t n);

// `a` is [batch..., m, k] and `b` is [batch..., k, n], or lacks the batch.
Array Multiply(Array a, Array b);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIB_PRODUCTS_H_
