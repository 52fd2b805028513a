#ifndef RUNNEL_FRAMEWORK_KERNEL_REGISTRY_H_
#define RUNNEL_FRAMEWORK_KERNEL_REGISTRY_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/data_type.h"
#include "framework/kernel.h"

namespace runnel {

struct Node;

// Returns null to leave the node to the kernels that were added before.
using KernelFactory = std::function<std::unique_ptr<Kernel>(const Node&)>;
using KernelFunction = absl::Status (*)(KernelContext&);

std::unique_ptr<Kernel> MakeKernel(KernelFunction function, Outputs outputs);

// The kernels of one device. Filled once at start-up, and read-only afterwards.
class KernelRegistry {
 public:
  // Its factories are asked about the ops that have none of their own.
  static constexpr std::string_view kAnyOtherOp = "";

  // For a kernel that needs no preparation. `types` are the dtypes that its inputs and outputs
  // may have.
  void Add(std::string_view op, KernelFunction function, Outputs outputs = Outputs::kAllocated,
           TypeSet types = kAllTypes);
  void AddFactory(std::string_view op, KernelFactory factory);

  // The kernel that was added last among those that accept the node, or UNIMPLEMENTED.
  absl::StatusOr<std::unique_ptr<Kernel>> Create(const Node& node) const;

 private:
  std::map<std::string, std::vector<KernelFactory>, std::less<>> factories_;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_KERNEL_REGISTRY_H_
