#ifndef RUNNEL_COMPILER_LOWERING_LIB_MATMUL_H_
#define RUNNEL_COMPILER_LOWERING_LIB_MATMUL_H_

#include "compiler/lowering/lib/array.h"

namespace runnel::lowering {

// Whether the executor's kernel is faster than generated code for an m x k by k x n matmul.
// Generated code does no cache blocking, so it suits only small weights or few rows.
bool IsLargeMatMul(int64_t m, int64_t k, int64_t n);

// Whether generated code would need its own large copy of a right operand that the kernels read as
// it is stored. That is so for weights in a narrow dtype, and for a batch of matrices.
bool OnlyKernelsShare(Array factor, int64_t matrices);

// Builds a matmul. `a` is [batch..., m, k], and `b` is [batch..., k, n] or [k, n]. Operands of 16
// bits give float32.
Array Multiply(Array a, Array b);

}  // namespace runnel::lowering

#endif  // RUNNEL_COMPILER_LOWERING_LIB_MATMUL_H_
