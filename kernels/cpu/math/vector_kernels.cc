#include <cstdint>
#include <span>

#include "framework/execution/kernel_registry.h"
#include "kernels/cpu/math/family.h"
#include "kernels/cpu/native_types.h"

namespace runnel {

namespace {

absl::Status Cross(KernelContext& c) {
  VisitType<float, double, int32_t, int64_t, uint64_t>(c.output_dtype(0), [&]<typename T>() {
    const T *a = c.input(0).data<T>(), *b = c.input(1).data<T>();
    T* out = c.output(0).data<T>();
    for (int64_t i = 0; i < c.output(0).size(); i += 3) {
      out[i] = a[i + 1] * b[i + 2] - a[i + 2] * b[i + 1];
      out[i + 1] = a[i + 2] * b[i] - a[i] * b[i + 2];
      out[i + 2] = a[i] * b[i + 1] - a[i + 1] * b[i];
    }
  });
  return absl::OkStatus();
}

absl::Status LinSpace(KernelContext& c) {
  VisitType<float, double>(c.output_dtype(0), [&]<typename T>() {
    const T start = c.input(0).scalar<T>(), stop = c.input(1).scalar<T>();
    const std::span<T> out = c.output(0).flat<T>();
    const T step = (stop - start) / static_cast<T>(out.size() - 1);
    for (size_t i = 1; i < out.size(); ++i) out[i] = start + step * static_cast<T>(i);
    // The ends are exact, and a lone element is the start.
    out.back() = stop;
    out.front() = start;
  });
  return absl::OkStatus();
}

}  // namespace

void RegisterVectorKernels(KernelRegistry& kernels) {
  kernels.Add("Cross", Cross);
  kernels.Add("LinSpace", LinSpace, Outputs::kAllocated, kNativeTypes);
}

}  // namespace runnel
