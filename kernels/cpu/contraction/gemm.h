#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_GEMM_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_GEMM_H_

#include <cstdint>

#include "framework/base/parallel.h"
#include "framework/weights/panels.h"
#include "kernels/cpu/contraction/gemm_block.h"

namespace runnel {

// A matmul of an m x k by a k x n matrix, cut into blocks that suit the caches and the threads.
class Gemm {
 public:
  Gemm(const GemmKernel& kernel, int64_t m, int64_t n, int64_t k, int threads);

  double nanoseconds() const { return nanoseconds_; }
  int64_t panel_columns() const { return kernel_.panel_columns; }
  // The elements of a packed B.
  int64_t packed_size() const;
  void UsePacked(const void* packed, GemmOperands& operands) const;

  void Run(const GemmOperands& operands, Workers& workers) const;
  // On the calling thread, for the first `rows` rows. `upcoming` is the packed B of the next
  // product.
  void RunAlone(const GemmOperands& operands, int64_t rows, const void* upcoming = nullptr) const;

 private:
  GemmBlock BlockAt(int64_t index) const;
  void Expect(const void* packed, int64_t first_column, GemmBlock& block) const;

  GemmKernel kernel_;

  int64_t m_, n_, k_;
  int64_t block_rows_ = 0, block_columns_ = 0, row_blocks_ = 0, column_blocks_ = 0;
  double nanoseconds_ = 0;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_GEMM_H_
