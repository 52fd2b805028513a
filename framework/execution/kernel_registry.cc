#include "framework/execution/kernel_registry.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_join.h"
#include "framework/base/errors.h"
#include "framework/graph/graph.h"

namespace runnel {
namespace {

class FunctionKernel final : public Kernel {
 public:
  FunctionKernel(KernelFunction function, Outputs outputs) : Kernel(outputs), function_(function) {}
  absl::Status Run(KernelContext& c) const override { return function_(c); }

 private:
  KernelFunction function_;
};

}  // namespace

std::unique_ptr<Kernel> MakeKernel(KernelFunction function, Outputs outputs) {
  return std::make_unique<FunctionKernel>(function, outputs);
}

void KernelRegistry::Add(std::string_view op, KernelFunction function, Outputs outputs,
                         TypeSet types) {
  AddFactory(op, [=](const Node& node) -> std::unique_ptr<Kernel> {
    const auto supported = [&](DataType dtype) { return types.contains(dtype); };
    if (!std::ranges::all_of(node.input_types, supported) ||
        !std::ranges::all_of(node.output_types, supported)) {
      return nullptr;
    }
    return MakeKernel(function, outputs);
  });
}

void KernelRegistry::AddFactory(std::string_view op, KernelFactory factory) {
  factories_[std::string(op)].push_back(std::move(factory));
}

absl::StatusOr<std::unique_ptr<Kernel>> KernelRegistry::Create(const Node& node) const {
  auto found = factories_.find(node.op);
  if (found == factories_.end()) found = factories_.find(kAnyOtherOp);
  if (found != factories_.end()) {
    for (auto factory = found->second.rbegin(); factory != found->second.rend(); ++factory) {
      if (std::unique_ptr<Kernel> kernel = (*factory)(node)) return kernel;
    }
  }
  std::set<DataType> dtypes(node.input_types.begin(), node.input_types.end());
  dtypes.insert(node.output_types.begin(), node.output_types.end());
  return Unimplemented("Runnel has no %s kernel for %s", node.op, absl::StrJoin(dtypes, ", "));
}

}  // namespace runnel
