#include "kernels/cpu/training/optimizer_loops.h"

#include <complex>

#include "framework/ops/training/update_formulas.h"

namespace runnel {

namespace {

// Memory bounds these loops, so wider vectors would not help them.
template <size_t kIndex, typename T>
[[gnu::flatten]] void Loop(const OptimizerOperands& operands, int64_t count, bool flag) {
  constexpr Optimizer kOptimizer = update::kOptimizer<kIndex>;
  constexpr int kVariables = kOptimizer.variables(), kInputs = kOptimizer.inputs(),
                kGradient = kOptimizer.gradient();
  std::array<T*, kInputs> data;
  std::array<T, kInputs> inputs;
  for (int input = 0; input < kInputs; ++input) {
    data[input] = static_cast<T*>(operands[input]);
    inputs[input] = *data[input];
  }
  for (int64_t i = 0; i < count; ++i) {
    for (int input = 0; input < kVariables; ++input) inputs[input] = data[input][i];
    inputs[kGradient] = data[kGradient][i];
    update::Apply<kIndex>(inputs, flag);
    for (int input = 0; input < kVariables; ++input) data[input][i] = inputs[input];
  }
}

template <size_t kIndex>
OptimizerLoop Find(DataType dtype) {
  if (dtype == DataType::kFloat32) return Loop<kIndex, float>;
  if (dtype == DataType::kFloat64) return Loop<kIndex, double>;
  if constexpr (update::kOptimizer<kIndex>.Has(Optimizer::kComplex)) {
    if (dtype == DataType::kComplex64) return Loop<kIndex, std::complex<float>>;
    if (dtype == DataType::kComplex128) return Loop<kIndex, std::complex<double>>;
  }
  return nullptr;
}

}  // namespace

std::vector<OptimizerLoops> AllOptimizerLoops() {
  std::vector<OptimizerLoops> all;
  update::ForEachOptimizer(
      [&]<size_t kIndex>() { all.push_back({update::kOptimizer<kIndex>, Find<kIndex>}); });
  return all;
}

}  // namespace runnel
