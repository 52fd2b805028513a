#include <algorithm>

#include "framework/base/parallel.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/axis_plan.h"
#include "framework/ops/math/levels.h"
#include "kernels/cpu/math/family.h"

namespace runnel {
namespace {

template <typename T>
void DequantizeAs(KernelContext& c) {
  const AxisPlan plan = c.plan<AxisPlan>();
  const T* const in = c.input(0).data<T>();
  float* const out = c.output(0).data<float>();
  for (int64_t range = 0; range < plan.length; ++range) {
    const Levels levels =
        LevelsOf(c.input(0).dtype(), c.attr("mode").text(), c.attr("narrow_range").boolean(),
                 c.input(1).data<float>()[range], c.input(2).data<float>()[range]);
    for (int64_t block = 0; block < plan.outer; ++block) {
      const int64_t first = (block * plan.length + range) * plan.inner;
      ParallelFor(c.workers(), plan.inner, 0.3, [&](int64_t begin, int64_t end) {
        std::transform(
            in + first + begin, in + first + end, out + first + begin, [levels](T level) {
              return (static_cast<float>(level) + levels.shift) * levels.step + levels.origin;
            });
      });
    }
  }
}

absl::Status Dequantize(KernelContext& c) {
  if (c.input(0).size() == 0) return absl::OkStatus();
  VisitType<int8_t, uint8_t, int16_t, uint16_t, int32_t>(LevelType(c.input(0).dtype()),
                                                         [&]<typename T>() { DequantizeAs<T>(c); });
  return absl::OkStatus();
}

}  // namespace

void RegisterDequantizeKernel(KernelRegistry& kernels) {
  // The shape function refuses any output but float32, with TensorFlow's status code.
  kernels.Add("Dequantize", Dequantize, Outputs::kAllocated, kQuantizedTypes | kFloatTypes);
}

}  // namespace runnel
