#include <algorithm>
#include <cmath>
#include <string>

#include "absl/strings/str_cat.h"
#include "framework/base/errors.h"
#include "framework/execution/kernel_registry.h"
#include "framework/tensor/tensor_text.h"
#include "kernels/cpu/core_kernels.h"
#include "kernels/cpu/native_types.h"

namespace runnel {
namespace {

absl::Status Assert(KernelContext& c) {
  if (c.input(0).scalar<bool>()) return absl::OkStatus();
  const int64_t summarize = c.attr("summarize").integer();
  std::string message = "assertion failed:";
  for (int i = 1; i < c.num_inputs(); ++i) {
    const Tensor& data = c.input(i);
    const bool is_text = data.dtype() == DataType::kString && data.rank() == 0;
    absl::StrAppend(&message, " [",
                    is_text ? data.scalar<std::string>()
                            : SummarizeElements(data, summarize < 0 ? data.size() : summarize),
                    "]");
  }
  return absl::InvalidArgumentError(message);
}

absl::Status CheckNumerics(KernelContext& c) {
  bool has_nan = false, has_infinity = false;
  VisitType<float, double>(c.output_dtype(0), [&]<typename T>() {
    for (const T x : c.input(0).flat<T>()) {
      has_nan |= std::isnan(x);
      has_infinity |= std::isinf(x);
    }
  });
  if (has_nan || has_infinity) {
    return InvalidArgument("%s: the tensor has %s values", c.attr("message").text(),
                           !has_nan       ? "Inf"
                           : has_infinity ? "Inf and NaN"
                                          : "NaN");
  }
  c.output(0) = c.TakeInput(0);
  return absl::OkStatus();
}

}  // namespace

void RegisterCheckKernels(KernelRegistry& kernels) {
  kernels.Add("Assert", Assert);
  kernels.Add("CheckNumerics", CheckNumerics, Outputs::kSetByKernel, kNativeTypes);
}

}  // namespace runnel
