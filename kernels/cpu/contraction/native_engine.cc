#include "kernels/cpu/contraction/native_engine.h"

#include "kernels/cpu/contraction/depthwise_convolution.h"
#include "kernels/cpu/contraction/direct_convolution.h"
#include "kernels/cpu/contraction/matmul.h"
#include "kernels/cpu/contraction/narrow_contraction.h"
#include "kernels/cpu/contraction/transposed_convolution.h"
#include "kernels/cpu/contraction/winograd_convolution.h"

namespace runnel {
namespace {

class Engine final : public ContractionEngine {
 public:
  std::unique_ptr<Contraction> MatMul(const MatMulPlan& plan,
                                      const ContractionOptions& options) const override {
    if (auto narrow = MakeNarrowMatMul(plan, options)) return narrow;
    return MakeMatMul(plan, options);
  }

  std::unique_ptr<Contraction> Convolution(const ConvolutionPlan& plan,
                                           const ContractionOptions& options) const override {
    if (auto narrow = MakeNarrowConvolution(plan, options)) return narrow;
    if (auto depthwise = MakeDepthwiseConvolution(plan, options)) return depthwise;
    if (auto winograd = MakeWinogradConvolution(plan, options)) return winograd;
    return MakeDirectConvolution(plan, options);
  }

  std::unique_ptr<Contraction> TransposedConvolution(
      const ConvolutionPlan& plan, const ContractionOptions& options) const override {
    return MakeTransposedConvolution(plan, options);
  }
};

}  // namespace

const ContractionEngine& NativeEngine() {
  static const auto* const engine = new Engine;
  return *engine;
}

}  // namespace runnel
