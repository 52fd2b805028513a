#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>

#include "framework/execution/kernel_registry.h"
#include "framework/graph/graph.h"
#include "framework/ops/axis_plan.h"
#include "kernels/cpu/core_kernels.h"
#include "kernels/math/binary.h"
#include "kernels/math/complex.h"

namespace runnel {

namespace {

struct LogAddExp {
  template <typename T>
  static T Apply(T x, T y) {
    const T low = std::min(x, y), high = binary::Maximum::Apply(x, y);
    return high == -std::numeric_limits<T>::infinity() ? high
                                                       : high + std::log1p(std::exp(low - high));
  }
};

// `Like` is the op whose identity `Op` has.
template <typename Op, typename Like, typename T>
absl::Status Scan(KernelContext& c) {
  const auto [outer, length, inner] = c.plan<AxisPlan>();
  const bool exclusive = c.attr("exclusive").boolean(), reverse = c.attr("reverse").boolean();
  if (c.output(0).size() == 0) return absl::OkStatus();
  const int64_t step = reverse ? -inner : inner;
  for (int64_t block = 0; block < outer; ++block) {
    const int64_t start = (block * length + (reverse ? length - 1 : 0)) * inner;
    const T* x = c.input(0).data<T>() + start;
    T* y = c.output(0).data<T>() + start;
    for (int64_t i = 0; i < inner; ++i) y[i] = exclusive ? binary::IdentityOf<Like, T>() : x[i];
    for (int64_t at = 1; at < length; ++at, y += step) {
      const T* term = x + (exclusive ? at - 1 : at) * step;
      for (int64_t i = 0; i < inner; ++i) y[step + i] = Op::Apply(y[i], term[i]);
    }
  }
  return absl::OkStatus();
}

template <typename Op, typename Like, typename... Types>
void AddScan(KernelRegistry& kernels, std::string_view op) {
  kernels.AddFactory(op, [](const Node& node) {
    KernelFunction scan = nullptr;
    VisitType<Types...>(node.output_types[0], [&]<typename T>() { scan = Scan<Op, Like, T>; });
    return scan == nullptr ? nullptr : MakeKernel(scan, Outputs::kAllocated);
  });
}

}  // namespace

void RegisterScanKernels(KernelRegistry& kernels) {
  using binary::Add;
  using binary::Mul;
  AddScan<Add, Add, float, double, int32_t, int64_t, uint64_t, Complex64, Complex128>(kernels,
                                                                                      "Cumsum");
  AddScan<Mul, Mul, float, double, int32_t, int64_t, uint64_t>(kernels, "Cumprod");
  AddScan<ComplexMul, Mul, Complex64, Complex128>(kernels, "Cumprod");
  AddScan<LogAddExp, binary::Maximum, float, double>(kernels, "CumulativeLogsumexp");
}

}  // namespace runnel
