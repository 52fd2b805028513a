#ifndef RUNNEL_FRAMEWORK_EXECUTION_STORED_FUNCTION_H_
#define RUNNEL_FRAMEWORK_EXECUTION_STORED_FUNCTION_H_

#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "framework/execution/kernel.h"

namespace runnel {

// A StoredFunction is a function that a value owns, as a dataset owns the function of its map. It
// may outlive the plan and the run that made it, and runs on the CPU. All methods are thread-safe.
class StoredFunction {
 public:
  virtual ~StoredFunction() = default;

  // Replaces the arguments in `tensors` with the results.
  virtual absl::Status Call(RunContext& run, std::vector<Tensor>& tensors) const = 0;

  // Returns whether this function, or one that it names, has a random op with a fixed seed.
  virtual bool is_seeded() const = 0;
  // Returns whether calls of the function may run concurrently and in any order.
  virtual bool is_reorderable() const = 0;
};

using StoredFunctions = std::vector<std::shared_ptr<const StoredFunction>>;

// KernelWithFunctions is the base of kernels that store their functions in a value. Those functions
// are not regions of the node, so passes treat the node like any ordinary op.
class KernelWithFunctions : public Kernel {
 public:
  using Kernel::Kernel;

  // The planner passes one function for each function attribute, in the order of the op's
  // definition.
  void set_functions(StoredFunctions functions) { functions_ = std::move(functions); }

 protected:
  StoredFunctions functions_;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_EXECUTION_STORED_FUNCTION_H_
