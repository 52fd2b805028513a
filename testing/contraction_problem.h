#ifndef RUNNEL_TESTING_CONTRACTION_PROBLEM_H_
#define RUNNEL_TESTING_CONTRACTION_PROBLEM_H_

#include <random>
#include <string>

#include "framework/ops/convolution_ops.h"
#include "framework/ops/matmul_ops.h"
#include "kernels/contraction/contraction.h"

namespace runnel {

// A float32 matmul or convolution with random operands, and its answer by the definition. One
// problem serves to test any engine.
class ContractionProblem {
 public:
  enum class Kind : uint8_t { kDense, kGrouped, kDepthwise, kWinograd, kTransposed };

  static ContractionProblem RandomMatMul(std::mt19937& random);
  static ContractionProblem RandomConvolution(Kind kind, std::mt19937& random);

  // Rounds the factors so that bfloat16 loses nothing of them. Nor does int8, unless a matmul has
  // several right factors, or a transposed left one.
  void RoundToLevels();

  void PutInInput(float value, std::mt19937& random);
  // Puts a NaN and an infinity in the input.
  void Poison(std::mt19937& random);

  std::shared_ptr<Weight> ConstantWeights() const;

  // Runs `contraction` twice, since the first run packs the weights. Empty if both are right, and
  // otherwise the problem and the first difference.
  std::string Check(Contraction& contraction, Workers& workers) const;

  // A problem sets one of these two plans.
  MatMulPlan matmul;
  ConvolutionPlan convolution;
  Epilogue epilogue;

 private:
  void AddEpilogue(std::mt19937& random);
  std::vector<double> Multiply() const;
  std::vector<double> Convolve() const;
  Tensor Answer() const;

  bool is_convolution_ = false, is_transposed_ = false;
  Shape output_;
  Tensor input_, weights_, bias_, normalization_, residual_;
};

}  // namespace runnel

#endif  // RUNNEL_TESTING_CONTRACTION_PROBLEM_H_
