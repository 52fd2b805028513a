#ifndef RUNNEL_FRAMEWORK_EXECUTION_KERNEL_REGISTRY_H_
#define RUNNEL_FRAMEWORK_EXECUTION_KERNEL_REGISTRY_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "framework/execution/kernel.h"
#include "framework/tensor/data_type.h"

namespace runnel {

struct Node;

// A KernelFactory makes the kernel for a node, or returns null to leave the node to the factories
// that were added earlier.
using KernelFactory = std::function<std::unique_ptr<Kernel>(const Node&)>;
using KernelFunction = absl::Status (*)(KernelContext&);

std::unique_ptr<Kernel> MakeKernel(KernelFunction function, Outputs outputs);

// A KernelRegistry maps ops to the kernels of one device. It is filled once at start-up, and is
// read-only afterwards.
class KernelRegistry {
 public:
  // Factories that are added under this name are asked about the ops that have no factory of their
  // own.
  static constexpr std::string_view kAnyOtherOp = "";

  // Adds a kernel that is a plain function and needs no preparation. `types` are the dtypes that
  // its inputs and outputs may have.
  void Add(std::string_view op, KernelFunction function, Outputs outputs = Outputs::kAllocated,
           TypeSet types = kAllTypes);
  void AddFactory(std::string_view op, KernelFactory factory);

  // Returns a kernel from the most recently added factory that accepts the node, or UNIMPLEMENTED.
  absl::StatusOr<std::unique_ptr<Kernel>> Create(const Node& node) const;

 private:
  std::map<std::string, std::vector<KernelFactory>, std::less<>> factories_;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_EXECUTION_KERNEL_REGISTRY_H_
