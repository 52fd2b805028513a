#include "kernels/onednn/onednn_device.h"

#include <string_view>
#include <vector>

#include "framework/platform/dispatch.h"
#include "kernels/cpu/contraction/depthwise_convolution.h"
#include "kernels/cpu/contraction/narrow_contraction.h"
#include "kernels/cpu/contraction/winograd_convolution.h"
#include "kernels/cpu/contraction_kernels.h"
#include "kernels/onednn/layer_kernels.h"
#include "kernels/onednn/onednn_engine.h"
#include "kernels/onednn/runtime.h"

namespace runnel {
namespace {

// Below these, making and calling a primitive costs more than its code could gain.
constexpr double kLeastMultiplications = 1 << 23;
constexpr int64_t kLeastLayerSize = 1 << 16;

// With AVX2, //tools/bench:onednn_kernels finds Runnel's own matmuls level with oneDNN's or ahead.
// With AVX-512 that holds for constant weights, of which oneDNN's layout would also be a second
// copy.
bool OwnProductsAreTuned(const ContractionOptions& options) {
  return BestIsa() == Isa::kAvx2 ||
         (BestIsa() == Isa::kAvx512 && options.constant_weights != nullptr);
}

bool IsLarge(const ConvolutionPlan& plan) {
  const Shape terms = {plan.window.output_pixels(), plan.window.taps(), plan.group_inputs(),
                       plan.out_channels};
  return static_cast<double>(terms.num_elements()) >= kLeastMultiplications;
}

// AMX multiplies bfloat16 several times faster than Runnel's own kernels do bfloat16 or int8, once
// there are rows to fill its tiles.
bool SuitsAmx(const ContractionOptions& options, int64_t rows, bool is_large) {
  constexpr int64_t kTileRows = 16;
  if (options.precision == Precision::kExact || !is_large || rows < kTileRows) return false;
  return OneDnnUses(dnnl::cpu_isa::avx512_core_amx);
}

ContractionOptions Exactly(ContractionOptions options) {
  options.precision = Precision::kExact;
  return options;
}

// From AVX2 on, //tools/bench:onednn_activations finds each of Runnel's own activations level with
// oneDNN's or ahead, at every size. A processor with only AVX runs Runnel's loops for SSE2, at half
// the width.
std::vector<std::string_view> FasterActivations() {
  if (ActiveIsa() != Isa::kBaseline) return {};
  if (OneDnnUses(dnnl::cpu_isa::avx)) return {"Elu", "Sigmoid", "Swish"};
  return {"Elu"};
}

class WhereFaster final : public ContractionEngine {
 public:
  std::unique_ptr<Contraction> MatMul(const MatMulPlan& plan,
                                      const ContractionOptions& options) const override {
    const bool is_large =
        static_cast<double>(Shape{plan.batch.size, plan.m, plan.n, plan.k}.num_elements()) >=
        kLeastMultiplications;
    if (SuitsAmx(options, plan.m, is_large)) return OneDnnContractions().MatMul(plan, options);
    if (auto narrow = MakeNarrowMatMul(plan, options)) return narrow;
    return is_large && !OwnProductsAreTuned(options)
               ? OneDnnContractions().MatMul(plan, Exactly(options))
               : nullptr;
  }

  std::unique_ptr<Contraction> Convolution(const ConvolutionPlan& plan,
                                           const ContractionOptions& options) const override {
    if (SuitsAmx(options, plan.window.output_pixels(), plan.groups == 1 && IsLarge(plan)))
      return OneDnnContractions().Convolution(plan, options);
    if (auto narrow = MakeNarrowConvolution(plan, options)) return narrow;
    if (auto depthwise = MakeDepthwiseConvolution(plan, options)) return depthwise;
    if (auto winograd = MakeWinogradConvolution(plan, options)) return winograd;
    // A matmul for each group wastes most of a vector when the groups are narrow.
    const bool has_narrow_groups = plan.groups > 1 && plan.group_outputs() < 16;
    return has_narrow_groups || (IsLarge(plan) && !OwnProductsAreTuned(options))
               ? OneDnnContractions().Convolution(plan, Exactly(options))
               : nullptr;
  }

  std::unique_ptr<Contraction> TransposedConvolution(
      const ConvolutionPlan& plan, const ContractionOptions& options) const override {
    return IsLarge(plan) && options.constant_weights == nullptr
               ? OneDnnContractions().TransposedConvolution(plan, options)
               : nullptr;
  }
};

}  // namespace

bool ProcessorRunsOneDnn() {
  __builtin_cpu_init();
  return __builtin_cpu_supports("sse4.1");
}

Device MakeOneDnnDevice(const Device& cpu, bool runs_onednn) {
  if (!runs_onednn) return cpu;
  static const auto* const engine = new WhereFaster;
  Device device = cpu;
  RegisterContractionKernels(device.kernels, *engine);
  RegisterOneDnnPooling({"AvgPool", "AvgPool3D"}, device.kernels, cpu.kernels, kLeastLayerSize);
  // From AVX2 on, oneDNN's max pooling gains little once the input has been searched for NaN.
  if (ActiveIsa() == Isa::kBaseline)
    RegisterOneDnnPooling({"MaxPool", "MaxPool3D"}, device.kernels, cpu.kernels, kLeastLayerSize);
  for (const std::string_view name : FasterActivations())
    RegisterOneDnnActivation(name, device.kernels, cpu.kernels, kLeastLayerSize);
  return device;
}

Device MakeAllOneDnnDevice(const Device& cpu) {
  Device device = cpu;
  RegisterContractionKernels(device.kernels, OneDnnContractions());
  RegisterOneDnnPooling({"AvgPool", "AvgPool3D", "MaxPool", "MaxPool3D"}, device.kernels,
                        cpu.kernels, 0);
  for (const std::string_view name : OneDnnActivations())
    RegisterOneDnnActivation(name, device.kernels, cpu.kernels, 0);
  return device;
}

}  // namespace runnel
