#ifndef RUNNEL_FRAMEWORK_STORED_FUNCTION_H_
#define RUNNEL_FRAMEWORK_STORED_FUNCTION_H_

#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "framework/kernel.h"

namespace runnel {

// A function that a value holds, as a dataset holds that of its map. It may outlive the plan and
// the run that made it, and runs on the CPU. Thread-safe.
class StoredFunction {
 public:
  virtual ~StoredFunction() = default;

  // Replaces the arguments in `tensors` with the results.
  virtual absl::Status Call(RunContext& run, std::vector<Tensor>& tensors) const = 0;

  // Whether it, or a function that it names, has a random op with a fixed seed.
  virtual bool is_seeded() const = 0;
  // Whether its calls may run in any order, and at the same time.
  virtual bool is_reorderable() const = 0;
};

using StoredFunctions = std::vector<std::shared_ptr<const StoredFunction>>;

// The kernel of an op that hands its functions to a value. They are no regions of its node, so
// passes treat the op as they do any other.
class KernelWithFunctions : public Kernel {
 public:
  using Kernel::Kernel;

  // Planning gives it one for each function attribute, in the order of the op's definition.
  void set_functions(StoredFunctions functions) { functions_ = std::move(functions); }

 protected:
  StoredFunctions functions_;
};

}  // namespace runnel

#endif  // RUNNEL_FRAMEWORK_STORED_FUNCTION_H_
