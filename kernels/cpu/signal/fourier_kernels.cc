#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/signal/fourier_ops.h"
#include "kernels/cpu/signal/axis_transform.h"
#include "kernels/cpu/signal/family.h"
#include "kernels/math/complex.h"

namespace runnel {
namespace {

template <typename T>
absl::Status RunPasses(KernelContext& c) {
  const auto& plan = c.plan<FourierPlan>();
  auto& transforms = c.state<std::vector<AxisTransform<T>>>();
  if (transforms.empty()) transforms = std::vector<AxisTransform<T>>(plan.begin(), plan.end());
  Tensor in = c.input(0);
  for (size_t i = 0; i < plan.size(); ++i) {
    ASSIGN_OR_RETURN(Tensor out,
                     i + 1 == plan.size()
                         ? c.output(0)
                         : c.buffers().Allocate(kDataTypeOf<std::complex<T>>, plan[i].output));
    RETURN_IF_ERROR(transforms[i].Run(in, out, c));
    c.buffers().Release(in);
    in = std::move(out);
  }
  return absl::OkStatus();
}

absl::Status Fourier(KernelContext& c) {
  if (c.input(0).size() == 0 || c.output(0).size() == 0) {
    Clear(c.output(0));
    return absl::OkStatus();
  }
  return c.attr("Tcomplex").type() == DataType::kComplex64 ? RunPasses<float>(c)
                                                           : RunPasses<double>(c);
}

}  // namespace

void RegisterFourierKernels(KernelRegistry& kernels) {
  for (const char* name : {"FFT", "IFFT", "RFFT", "IRFFT"}) {
    for (const char* suffix : {"", "2D", "3D", "ND"})
      kernels.Add(absl::StrCat(name, suffix), Fourier);
  }
}

}  // namespace runnel
