#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "framework/execution/kernel_registry.h"
#include "framework/ops/xla/primitives.h"
#include "kernels/cpu/xla/family.h"

namespace runnel {
namespace {

absl::Status AssertShape(KernelContext& c) {
  if (c.input(0).scalar<bool>()) return absl::OkStatus();
  std::vector<std::pair<std::string, std::string>> sizes;
  for (int i = 1; i < c.num_inputs(); ++i)
    sizes.emplace_back(absl::StrCat("{", i - 1, "}"), absl::StrCat(c.input(i).IntAt(0)));
  return absl::InvalidArgumentError(absl::StrReplaceAll(c.attr("message").text(), sizes));
}

}  // namespace

void RegisterShapeAssertionKernel(KernelRegistry& kernels) {
  kernels.Add(xla::kShapeAssertionOp, AssertShape);
}

}  // namespace runnel
