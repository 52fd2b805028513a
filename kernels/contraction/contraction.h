#ifndef RUNNEL_KERNELS_CONTRACTION_CONTRACTION_H_
#define RUNNEL_KERNELS_CONTRACTION_CONTRACTION_H_

#include <memory>

#include "absl/status/statusor.h"
#include "framework/buffer_pool.h"
#include "framework/ops/convolution_ops.h"
#include "framework/ops/epilogue_ops.h"
#include "framework/ops/matmul_ops.h"
#include "framework/ops/precision.h"
#include "framework/parallel.h"
#include "framework/tensor.h"
#include "kernels/contraction/packed_weights.h"

namespace runnel {

// The one way to multiply: matrix products and convolutions all go through these two interfaces.

// Dense, with channels last. `residual` has the shape of `output`.
struct ContractionOperands {
  const Tensor* input;
  const Tensor* weights;   // Constant ones have only a shape here, and no elements.
  const Tensor* bias;      // Null unless the epilogue has one.
  const Tensor* residual;  // Likewise.
  Tensor* output;
  const Tensor* normalization = nullptr;  // Null unless the epilogue has one.
};

// One product or convolution of fixed, non-empty shapes, ready to run. One thread uses it at a
// time.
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
  // This is set if the weights are the same in every run, so that they are packed only once.
  std::shared_ptr<Weight> constant_weights = nullptr;
  int threads = 1;
  Precision precision = Precision::kExact;
};

// Each method returns null to leave the problem to another engine.
class ContractionEngine {
 public:
  virtual ~ContractionEngine() = default;
  virtual std::unique_ptr<Contraction> MatMul(const MatMulPlan& plan,
                                              const ContractionOptions& options) const = 0;
  virtual std::unique_ptr<Contraction> Convolution(const ConvolutionPlan& plan,
                                                   const ContractionOptions& options) const = 0;
  // The input is what the plan's convolution puts out. There is no epilogue.
  virtual std::unique_ptr<Contraction> TransposedConvolution(
      const ConvolutionPlan& plan, const ContractionOptions& options) const = 0;
};

}  // namespace runnel

#endif  // RUNNEL_KERNELS_CONTRACTION_CONTRACTION_H_
