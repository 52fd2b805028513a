#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_INTEGER_GEMM_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_INTEGER_GEMM_H_

#include <cstdint>

#include "absl/status/status.h"
#include "framework/base/parallel.h"
#include "framework/execution/buffer_pool.h"

namespace runnel {

struct IntegerKernel;

// A dense matrix of 8-bit levels, each of which stands for `level - zero_point`.
struct ByteMatrix {
  const void* levels;
  bool is_signed;
  int32_t zero_point;
  bool is_transposed = false;
};

// Sets the dense m x n matrix `c` to the exact product of an m x k by a k x n matrix, which wraps
// around as int32 does. Any size may be zero. `kernel` is for tests, and by default the fastest.
absl::Status MultiplyBytes(const ByteMatrix& a, const ByteMatrix& b, int64_t m, int64_t n,
                           int64_t k, int32_t* c, Workers& workers, BufferPool& buffers,
                           const IntegerKernel* kernel = nullptr);

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_INTEGER_GEMM_H_
