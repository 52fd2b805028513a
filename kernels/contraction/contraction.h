#ifndef RUNNEL_KERNELS_CONTRACTION_CONTRACTION_H_
#define RUNNEL_KERNELS_CONTRACTION_CONTRACTION_H_

#include <memory>

#include "absl/status/statusor.h"
#include "framework/base/parallel.h"
#include "framework/execution/buffer_pool.h"
#include "framework/ops/convolution_ops.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/ops/matmul_ops.h"
#include "framework/ops/precision.h"
#include "framework/tensor/tensor.h"
#include "kernels/contraction/packed_weights.h"

namespace runnel {

// A contraction is a matmul or a convolution. The kernels of those ops all go through Contraction
// and ContractionEngine, so that Runnel's own code and oneDNN are interchangeable.

// The operands of a contraction are dense, with channels last. `residual` has the shape of
// `output`. The bias, the residual and the normalization are null unless the epilogue has them.
struct ContractionOperands {
  const Tensor* input;
  const Tensor* weights;  // Constant weights have only a shape here, and no elements.
  const Tensor* bias;
  const Tensor* residual;
  Tensor* output;
  const Tensor* normalization = nullptr;
};

// A Contraction is one matmul or convolution of fixed, non-empty shapes, ready to run. One thread
// uses it at a time.
class Contraction {
 public:
  virtual ~Contraction() = default;
  // Scratch memory comes from `buffers`.
  virtual absl::Status Run(const ContractionOperands& operands, Workers& workers,
                           BufferPool& buffers) = 0;
};

struct ContractionOptions {
  DataType dtype = DataType::kFloat32;
  Epilogue epilogue = {};
  // `constant_weights` is set if the weights are the same in every run, so that they are packed
  // only once.
  std::shared_ptr<Weight> constant_weights = nullptr;
  int threads = 1;
  Precision precision = Precision::kExact;
};

// A ContractionEngine is one library's way to make contractions. Each method may return null to
// leave the problem to another engine.
class ContractionEngine {
 public:
  virtual ~ContractionEngine() = default;
  virtual std::unique_ptr<Contraction> MatMul(const MatMulPlan& plan,
                                              const ContractionOptions& options) const = 0;
  virtual std::unique_ptr<Contraction> Convolution(const ConvolutionPlan& plan,
                                                   const ContractionOptions& options) const = 0;
  // Makes the transpose of the plan's convolution, whose input has the shape of that convolution's
  // output. It has no epilogue.
  virtual std::unique_ptr<Contraction> TransposedConvolution(
      const ConvolutionPlan& plan, const ContractionOptions& options) const = 0;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CONTRACTION_CONTRACTION_H_
