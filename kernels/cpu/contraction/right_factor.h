#ifndef RUNNEL_KERNELS_CPU_CONTRACTION_RIGHT_FACTOR_H_
#define RUNNEL_KERNELS_CPU_CONTRACTION_RIGHT_FACTOR_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/weights/panels.h"
#include "kernels/contraction/contraction.h"
#include "kernels/cpu/contraction/gemm_block.h"

namespace runnel {

// The B of a Gemm, in panels. Constant weights are packed once, and stay narrow where the kernel
// can widen them. Others are packed anew for each run.
class RightFactor {
 public:
  // `layout` says where the matrices lie in the weights. Its width is set here.
  RightFactor(const ContractionOptions& options, Panels layout);

  // That of the panels.
  DataType dtype() const { return dtype_; }
  GemmKernel kernel() const { return GemmKernel::For(sum_dtype_, dtype_); }
  const Panels& panels() const { return panels_; }

  // Returns the panels of `weights`, which last as long as this and `scratch` do.
  absl::StatusOr<const Tensor*> Get(const Tensor& weights, Scratch& scratch, Workers& workers);
  // Makes one matrix of those panels the B of `operands`.
  void Bind(const Tensor& packed, int64_t matrix, GemmOperands& operands) const;

 private:
  std::shared_ptr<Weight> weight_;  // Null unless it is constant.
  DataType sum_dtype_, dtype_;
  Panels panels_;
  // Integer panels have these for each column, with those of the padding.
  std::vector<float> zero_points_, scales_, offsets_;
  Tensor packed_;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CPU_CONTRACTION_RIGHT_FACTOR_H_
